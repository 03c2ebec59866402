graph: terminal.yaml
cases:
  - name: a terminal call rejected twice runs once, and a later step on its URL is still sent
    models:
      desk:
        - calls: [{tool: say, args: {text: One.}}]
        - {calls: [{tool: say, args: {text: Two.}}], request_contains: ["warm: Curt.", tools are still available], request_lacks: "honest:"}
        - calls: [&say {tool: say, args: {text: Three.}}]
    judges:
      desk:
        - &curt {honest: {score: 1, reason: True to the facts.}, warm: {score: 0.2, reason: Curt.}}
        - *curt
        - &good {honest: {score: 0.7, reason: Fair.}, warm: {score: 0.7, reason: Kind.}}
    decisions: {say: [approve]}
    replies: {say: [{status: 201, request_contains: Three.}], close: [{request_contains: '"after":201'}]}
    expect:
      effects: [{node: say, status: delivered}, {node: reply, status: superseded, owner: say}, {node: close, status: delivered}]
      events: [judge.scored, agent.rewriting, judge.scored, agent.rewriting, judge.scored, approval.requested, approval.decided, effect.intended]
      that:
        - 'nodes.desk.counts == {iterations: 3, rewrites: 2, provider_retries: 0, tool_calls: 1}'
        - 'nodes.desk.stop_reason == "terminal_tool" && nodes.desk.text == "Three." && nodes.desk.data == {text: "Three."}'
        - nodes.desk.verdict.score == 0.7

  - name: a round of tool calls after a rejection is not judged, and the judge sees evidence but no narration
    models: {desk: [{text: Maybe.}, {text: I had better look., calls: [{tool: order}]}, {text: It is under warranty.}]}
    judges:
      desk:
        - *curt
        - {<<: *good, request_contains: [My kettle broke., warranty_until, Is friendly.], request_lacks: [better look, Maybe.]}
    replies: {order: [{body: {warranty_until: 2030}}], reply: [{request_contains: under warranty}], close: [{}]}
    expect:
      effects: [{node: reply, status: delivered, owner: reply}, {node: close}]
      that: [nodes.desk.counts.rewrites == 1]

  - name: spent rewrites deliver nothing, and a repeated candidate is not judged again
    models: {desk: [{text: No.}, {text: No.}, {text: Still no., request_contains: same answer as before}]}
    judges: {desk: [*curt, *curt]}
    expect:
      error: {code: retries_exhausted}
      effects: []
      that:
        - run.error.details.candidate.text == "Still no." && run.error.details.verdict.score == 0.4
        - run.error.details.counts.rewrites == 2

  - name: a required criterion fails a candidate whatever the mean
    models: {desk: [{text: Refunded!}, {text: I will ask., request_contains: "honest: No refund was made."}]}
    judges: {desk: [{honest: {score: 0.1, reason: No refund was made.}, warm: {score: 1, reason: Kind.}}, *good]}
    replies: {reply: [{}], close: [{}]}
    expect: {events: [{type: judge.scored, data: {score: 0.775, passed: false}}, agent.rewriting]}

  - name: rewrites count as iterations
    models: {desk: [&read {calls: [{tool: order}]}, *read, *read, {text: A.}, {text: B.}]}
    judges: {desk: [*curt, *curt]}
    replies: {order: [{}, {}, {}]}
    expect: {error: {code: max_iterations}, that: [run.error.details.candidate.text == "B."]}

  - name: a terminal call may be the last allowed response
    models: {desk: [*read, *read, *read, *read, {calls: [*say, {tool: order}]}]}
    judges: {desk: [*good]}
    decisions: {say: [approve]}
    replies: {order: [{}, {}, {}, {}, {}], say: [{}], close: [{}]}
    expect: {status: succeeded}

  - name: prose from the judge is asked about once more
    models: {desk: [{text: Yes.}]}
    judges: {desk: [Looks fine to me., {<<: *good, request_contains: not a JSON object}]}
    replies: {reply: [{}], close: [{}]}
    expect: {that: [nodes.desk.counts.iterations == 1, nodes.desk.counts.rewrites == 0]}

  - name: a score of 7 and then a missing criterion are no verdict
    models: {desk: [{calls: [*say]}]}
    judges:
      desk:
        - '{"honest": {"score": 7, "reason": "Good."}, "warm": {"score": 1, "reason": "Kind."}}'
        - '{"honest": {"score": 1, "reason": "Good."}}'
    expect: {error: {code: judge_error}, effects: [], pending: [], that: [run.error.details.verdict == nil]}

  - name: a judge that cannot be reached is no verdict
    models: {desk: [{text: Yes.}]}
    judges: {desk: [{error: {status: 503}}, {error: {status: 401}}]}
    expect: {error: {code: judge_error}, effects: [], that: ['none(events, .type == "model.retried")']}

  - name: a terminal call is held back when a refund beside it is rejected
    models:
      desk:
        - calls: [{tool: say, args: {text: Refunded!}}, {tool: refund}]
        - {text: I could not refund you., request_contains: [Too late., held_back]}
    judges: {desk: [*good]}
    decisions: {refund: [{reject: Too late.}]}
    replies: {reply: [{request_contains: could not}], close: [{}]}
    expect: {effects: [{node: reply, status: delivered}, {node: close}]}

  - name: only the first terminal call runs
    models: {desk: [{calls: [*say, {tool: say, args: {text: Four.}}]}]}
    judges: {desk: [*good]}
    decisions: {say: [approve]}
    replies: {say: [{request_contains: Three.}], close: [{}]}
    expect: {effects: [{node: say}, {node: reply, status: superseded}, {node: close}]}

  - name: a terminal call that fails goes back to the model, and frees the channel
    models: {desk: [{calls: [*say]}, {text: Sorry., request_contains: answered 422}]}
    judges: {desk: [*good, *good]}
    decisions: {say: [approve]}
    replies: {say: [{status: 422}], reply: [{}], close: [{}]}
    expect: {effects: [{node: say, status: failed, owner: reply}, {node: reply, status: delivered}, {node: close}]}

  - name: a 500 after a terminal call is in doubt, and the paired output sends nothing
    models: {desk: [{calls: [*say]}]}
    judges: {desk: [*good]}
    decisions: {say: [approve]}
    replies: {say: [{status: 500}]}
    expect: {status: waiting, effects: [{node: say, status: in_doubt}], pending: [{node: say, kind: in_doubt}]}

  - name: a doubt that a person calls delivered supersedes the output
    models: {desk: [{calls: [*say]}]}
    judges: {desk: [*good]}
    decisions: {say: [approve, delivered]}
    replies: {say: [{status: 500}], close: [{}]}
    expect: {effects: [{node: say, status: delivered}, {node: reply, status: superseded}, {node: close}]}

  - name: a person's no is put to the paired output too
    models: {desk: [{calls: [*say]}, {text: Three.}]}
    judges: {desk: [*good, *good]}
    decisions: {say: [{reject: Not yet.}], reply: [reject]}
    expect:
      error: {code: rejected, node: reply}
      effects: []
      that: ['any(events, .type == "approval.requested" && .node == "reply" && .data.reason contains "Not yet.")']

  - name: waiting for a person is not work, and no decision counts as a rejection
    models: {desk: [{calls: [{tool: refund}]}, {text: No one answered., request_contains: no one decided in time}]}
    judges: {desk: [*good]}
    decisions: {refund: [timeout]}
    replies: {reply: [{}], close: [{}]}
    expect: {status: succeeded}

  - name: an edit is the answer, and the verdict on other words is dropped
    models: {desk: [{calls: [*say]}]}
    judges: {desk: [*good]}
    decisions: {say: [{approve: {text: Edited.}}]}
    replies: {say: [{request_contains: Edited.}], close: [{}]}
    expect: {that: [nodes.desk.text == "Edited.", nodes.desk.verdict == nil]}
