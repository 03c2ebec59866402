graph: caller.yaml
cases:
  - name: as a step, its writes are the author's
    input: {order: 7}
    replies:
      sub/pay: [{body: paid, request_contains: pay.example/7}]
      sub/tell: [{}]
    expect:
      output: paid
      effects: [{node: sub/pay, status: delivered}, {node: sub/tell, status: delivered}]

  - name: its input must pass its schema
    input: {order: seven}
    expect:
      error: {code: invalid_input, node: sub}

  - name: as a tool, its writes are the model's, and wait for a person
    models:
      desk: [&call {calls: [{tool: refund, args: {order: 7}}], request_contains: '"required":["order"]'}]
    expect:
      pending: [{node: refund/pay, reason: The model of desk chose this write.}]
      nodes: {desk: waiting, refund: waiting}

  - name: the same call again is refused, and another is its own scope
    models:
      desk:
        - *call
        - {calls: [{tool: refund, args: {order: 7}}], request_contains: paid}
        - {calls: [{tool: refund, args: {order: 8}}], request_contains: already_done}
        - text: Both are refunded.
    decisions: {refund/pay: [approve, approve]}
    replies:
      refund/pay: [{body: paid}, {body: paid, request_contains: pay.example/8}]
      refund/tell: [{}, {}]
      reply: [{}]
    expect:
      status: succeeded
      that: len(effects) == 5

  - name: the model hears of a rejection within it
    models:
      desk: [*call, {text: I cannot., request_contains: Not this one.}]
    decisions: {refund/pay: [{reject: Not this one.}]}
    replies: {reply: [{}]}
    expect:
      effects: [{node: reply}]

  - name: a failure after one of its writes fails the agent
    models: {desk: [*call]}
    decisions: {refund/pay: [approve]}
    replies:
      refund/pay: [{}]
      refund/tell: [{status: 400}]
    expect:
      error: {code: tool_failed, node: desk}

  - name: an output waits if the graph delivered to its destination
    input: {room: tell}
    models: {desk: [*call, {text: Done.}]}
    decisions: {refund/pay: [approve]}
    replies:
      refund/pay: [{}]
      refund/tell: [{}]
    expect:
      pending: [{node: reply}]
      that: pending[0].reason contains "refund/tell has already delivered to the same destination"
