graph: recover.yaml
cases:
  - name: "counters: two 429s and a success make one response, and move only provider_retries"
    models: {clerk: [{error: {status: 429}}, {error: {status: 429}}, {text: It is in.}]}
    judges: &passes {clerk: [{true_to_the_shelf: {score: 1, reason: It is.}}]}
    expect:
      status: succeeded
      events:
        - {type: model.retried, data: {kind: rate_limit, attempt: 1}}
        - {type: model.retried, data: {kind: rate_limit, attempt: 2}}
        - model.responded
        - judge.scored
      that:
        - count(events, .type == "model.responded") == 1
        - 'nodes.clerk.counts == {iterations: 1, rewrites: 0, provider_retries: 2, tool_calls: 0}'

  - name: "counters: three tool rounds leave rewrites at 0 with max_retries 0"
    models: {clerk: [&look {calls: [{tool: shelf}]}, *look, *look, {text: It is in.}]}
    judges: *passes
    replies: {shelf: [{}, {}, {}]}
    expect:
      status: succeeded
      events: [model.responded, tool.finished, model.responded, tool.finished, model.responded, tool.finished, model.responded, judge.scored]
      that: ['nodes.clerk.counts == {iterations: 4, rewrites: 0, provider_retries: 0, tool_calls: 3}']

  - name: with max_retries 0 the first rejection is the last
    models: {clerk: [{text: Perhaps.}]}
    judges: {clerk: [{true_to_the_shelf: {score: 0, reason: It did not look.}}]}
    expect: {error: {code: retries_exhausted}, that: ['none(events, .type == "agent.rewriting")']}
