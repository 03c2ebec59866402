graph: nesting.yaml
cases:
  - name: an agent sees only its arguments, gives back only its answer, and keeps no turn
    conversation: c
    models:
      chief:
        - &plan {calls: [{tool: planner, args: {task: Go north.}}], tools: [planner], model: m/chief, usage: {input_tokens: 100}}
        - {text: Planned., request_contains: "[tool] Take the 9:10.", request_lacks: stop_reason, usage: {input_tokens: 100}}
      planner: [{text: Take the 9:10., model: m/planner, request_contains: Go north., request_lacks: Plan the trip., usage: {input_tokens: 30}}]
    expect:
      memory: [{node: chief}]
      summary: {agents: [{node: chief, iterations: 2}, {node: planner, iterations: 1, stop_reason: answered}]}
      that:
        - nodes.chief.usage.input_tokens == 230 && run.usage.input_tokens == 230
        - run.nodes.chief.usage.input_tokens == 200 && run.nodes.planner.usage.input_tokens == 30

  - name: an approval two agents down is the run's, and the run resumes there
    runs:
      - &waits
        name: trip
        models:
          chief: [*plan]
          planner: [&delegate {calls: [{tool: booker, args: {task: The 9:10.}}]}]
          booker: [&book {calls: [{tool: book}]}]
        expect: {status: waiting, pending: [{node: book}], nodes: {chief: waiting, planner: waiting, booker: waiting}}
      - resume: trip
        after: 2h
        decisions: {book: [approve]}
        replies: {book: [{}]}
        models: {booker: [{text: Seat 4.}], planner: [{text: Booked., request_contains: Seat 4.}], chief: [{text: All set.}]}
        expect:
          status: succeeded
          events: [approval.decided, effect.delivered, {type: tool.finished, node: booker}, {type: tool.finished, node: planner}]

  - name: a cancel reaches every agent
    runs:
      - *waits
      - cancel: trip
        expect:
          status: cancelled
          effects: []
          pending: []
          nodes: {chief: cancelled, planner: cancelled, booker: cancelled, book: cancelled}

  - name: the outer budget stops the agents beneath it
    models: {chief: [*plan], planner: [{<<: *delegate, usage: {input_tokens: 900}}]}
    expect:
      error: {code: budget_exceeded, node: chief}
      summary: {agents: [{stop_reason: budget_exceeded}, {stop_reason: budget_exceeded}, {node: booker, iterations: 0, stop_reason: budget_exceeded}]}

  - name: an inner budget fails that call alone, and each call has it anew
    models:
      chief: [*plan, {text: All set.}]
      planner: [*delegate, {calls: [{tool: booker, args: {task: The 9:40.}}], request_contains: budget_exceeded}, {text: Booked.}]
      booker: [{calls: [{tool: none}], usage: {input_tokens: 500}}, {text: Seat 4., usage: {input_tokens: 10}}]
    expect: {status: succeeded}

  - name: the outer timeout counts the work beneath it
    models: {chief: [{<<: *plan, takes: 3m}], planner: [{text: Take the 9:10., takes: 3m}]}
    expect: {error: {code: timeout, node: chief}}

  - name: a failure before any write goes to the model above, never as an answer, and meets the gate
    models:
      chief: [*plan, {<<: *plan, request_contains: Error (truncated), request_lacks: Half}, {text: No plan., request_contains: stale_evidence}]
      planner: [{text: Half, finish: truncated}]
    expect: {status: succeeded, nodes: {planner: failed}}

  - name: an inner guard ends the inner agent
    models:
      chief: [*plan, {text: No plan.}]
      planner: [{calls: [{tool: booker, args: {task: Go first class.}}]}, {text: Not allowed., request_contains: policy_blocked}]
    expect: {events: [{type: guard.blocked, node: booker}]}

  - name: a failure after a write fails every agent above, so that no model repeats it
    models: {chief: [*plan], planner: [*delegate], booker: [*book, {error: {status: 400}}]}
    decisions: {book: [approve]}
    replies: {book: [{}]}
    expect:
      error: {code: tool_failed, node: chief}
      nodes: {chief: failed, planner: failed, booker: failed}
      effects: [{node: book, status: delivered, attempts: 1}]

  - name: so does a write in doubt
    models: {chief: [*plan], planner: [*delegate], booker: [*book]}
    decisions: {book: [approve, fail]}
    replies: {book: [{error: cut}]}
    expect: {error: {code: in_doubt, node: chief}}
