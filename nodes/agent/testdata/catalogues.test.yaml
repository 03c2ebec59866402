graph: catalogues.yaml
cases:
  - name: "discovery: an explicit value beats the heuristic, after a rewrite too, and unset, null and blank follow it"
    models:
      one_on: [{text: "No.", tools: [tool_search]}, {text: Not today., tools: [tool_search]}]
      forty_off:
        - text: Done.
          request_lacks: tool_search
          tools: [t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12, t13, t14, t15, t16, t17, t18, t19, t20,
            t21, t22, t23, t24, t25, t26, t27, t28, t29, t30, t31, t32, t33, t34, t35, t36, t37, t38, t39, t40]
      eleven_unset: &all [{text: Done., tools: [t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11]}]
      eleven_null: *all
      eleven_blank: *all
      twelve_unset: &search [{text: Done., tools: [tool_search], request_contains: "t11, t12", request_lacks: Read a gauge.}]
      twelve_null: *search
      twelve_blank: *search
    expect:
      status: succeeded
      events: [{type: model.responded, node: one_on}, {type: agent.rewriting, node: one_on}, {type: model.responded, node: one_on}]
