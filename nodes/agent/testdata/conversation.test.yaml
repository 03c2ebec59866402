graph: conversation.yaml
cases:
  - name: "terminal: a call that failed does not end the agent, and the one that succeeds does"
    input: {q: Hello.}
    models: {desk: [{calls: [&hi {tool: say, args: {text: Hi.}}]}, {calls: [{tool: say, args: {text: Good day.}}], request_contains: answered 422}]}
    replies: {say: [{status: 422}, {}]}
    expect:
      events: [effect.failed, model.responded, effect.delivered, {type: node.finished, node: desk}]
      that: [nodes.desk.stop_reason == "terminal_tool" && nodes.desk.text == "Good day."]

  - name: "terminal: an earlier turn's call does not end this turn"
    runs:
      - {conversation: c, input: {q: Hello.}, models: {desk: [{calls: [*hi]}]}, replies: {say: [{}]}, expect: {status: succeeded}}
      - conversation: c
        input: {q: Where is it?}
        models: {desk: [{calls: [{tool: order}], request_contains: '[call] say {"text":"Hi."}'}, {text: In the van.}]}
        replies: {order: [{}]}
        expect:
          effects: []
          events: [history.recalled, model.responded, {type: tool.finished, node: order}, model.responded]
          that: [nodes.desk.stop_reason == "answered" && nodes.desk.text == "In the van."]

  - name: "terminal: a turn that waits for approval does not block the next, which sees it as pending"
    runs:
      - &waits
        name: first
        conversation: c
        input: {q: Refund me.}
        models: {desk: [{calls: [{tool: refund}]}]}
        expect: {status: waiting, pending: [{node: refund}]}
      - conversation: c
        input: {q: Any news?}
        models: {desk: [{text: Not yet., request_contains: [Refund me., still pending]}]}
        expect: {status: succeeded, events: [{type: history.recalled, data: {turns: [{pending: true}]}}, model.responded]}
      - resume: first
        after: 1h
        decisions: {refund: [approve]}
        replies: {refund: [{}]}
        models: {desk: [{text: Refunded., request_lacks: Any news?}]}
        expect:
          status: succeeded
          events: [run.waiting, approval.decided, effect.delivered]
          summary: {time: {people_ms: 3600000}}
      - conversation: c
        input: {q: And now?}
        models: {desk: [{text: Done., request_contains: "[assistant] Refunded.\n[user] Any news?", request_lacks: still pending}]}
        expect: {status: succeeded}

  - name: "interrupted: a failed turn is visible in its conversation, with the reason"
    runs:
      - conversation: c
        input: {q: Hello.}
        models: {desk: [{text: I was about to, finish: truncated}]}
        expect:
          error: {code: truncated}
          events: [node.failed, {type: history.stored, data: {role: assistant}}, run.finished]
          memory: [{node: desk, speeches: [{role: user, text: Hello.}, {role: assistant, failed: true}]}]
      - conversation: c
        input: {q: Well?}
        models: {desk: [{text: Sorry., request_contains: ["[assistant] [This turn was interrupted", (truncated)], request_lacks: about to}]}
        expect: {status: succeeded}

  - name: "interrupted: a cancelled turn is too"
    runs:
      - *waits
      - {cancel: first, expect: {status: cancelled, effects: [], summary: {agents: [{stop_reason: cancelled}]}}}
      - conversation: c
        input: {q: Well?}
        models: {desk: [{text: Sorry., request_contains: "interrupted: the run was cancelled", request_lacks: still pending}]}
        expect: {status: succeeded}

  - name: "interrupted: a request that a guard blocked is not kept, and does not block the next turn"
    runs:
      - {conversation: c, input: {q: It is hunter2.}, expect: {error: {code: policy_blocked}, that: ['not (toJSON(memory) contains "hunter2")']}}
      - conversation: c
        input: {q: Well?}
        models: {desk: [{text: Sorry., request_contains: [did not reach the model, That is a password.]}]}
        expect: {status: succeeded}

  - name: the second turn sees the first turn's calls and results, and not its narration
    runs:
      - conversation: c
        input: {q: Where is it?}
        models: {desk: [{text: Let me look., calls: [{tool: order}]}, {text: In the van.}]}
        replies: {order: [{body: van 12}]}
        expect:
          memory:
            - {kind: turn, conversation: c, speeches: [{role: user}, {role: tool, tool: order}, {role: assistant, text: In the van.}]}
      - conversation: c
        input: {q: Which van?}
        models: {desk: [{text: Twelve., request_contains: ["[user] Where is it?\n[call] order {}", van 12], request_lacks: Let me look.}]}
        expect: {summary: {agents: [{recalled: 1, stages: [{}, {text: "0 lessons, 1 turn in the prompt"}, {}, {}, {}]}]}}

  - name: history keeps the newest turns, each whole, and masks what a guard now forbids
    memory:
      - &turn {kind: turn, node: desk, conversation: c, age: 1h, speeches: [{role: user, text: Third is hunter2.}, {role: assistant, text: C.}]}
      - {<<: *turn, age: 3h, speeches: [{role: user, text: First.}, {role: tool, tool: order, text: oldest}, {role: assistant, text: A.}]}
      - {<<: *turn, age: 2h, speeches: [{role: user, text: Second.}, {role: tool, tool: retired, text: gone}, {role: assistant, text: B.}]}
    conversation: c
    input: {q: Fourth.}
    models:
      desk:
        - text: D.
          request_contains: "[user] Second.\n[call] retired {}\n[tool] gone\n[assistant] B.\n[user] Third is [redacted].\n[assistant] C.\n[user] Fourth."
          request_lacks: [First., oldest]
    expect: {events: [{type: agent.prompted, data: {turns: 2}}]}

  - name: history 0 shows nothing and keeps nothing
    memory: [{<<: *turn, node: stranger}]
    conversation: c
    input: {q: Hello., forget: true}
    models: {stranger: [{text: Hi., request_lacks: Third}]}
    expect: {status: succeeded, memory: [{node: stranger}]}

  - name: a conversation belongs to its user, and a run with none keeps no turn
    memory: [{<<: *turn, user: u1}]
    runs:
      - &fresh {user: u2, conversation: c, input: {q: Hello.}, models: {desk: [{text: Hi., request_lacks: Third}]}, expect: {status: succeeded}}
      - {<<: *fresh, user: null}
      - {<<: *fresh, user: u1, conversation: other}
      - {<<: *fresh, user: u1, conversation: null, expect: {memory: [{user: u1}, {user: u2}, {user: null}, {conversation: other}]}}
      - {<<: *fresh, user: u1, models: {desk: [{text: Hi., request_contains: Third}]}}
