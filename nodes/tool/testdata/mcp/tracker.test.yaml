graph: tracker.yaml

cases:
  - name: the chosen tools each have their own effect, and the terminal one stands in for the step
    input: &input {id: 9007199254740993}
    models:
      desk:
        - calls: [{tool: search}, {tool: close}]
          tools: [search, close, reply]
          request_contains: [Answer No sound, Finds tickets like this one., Closes it.]
        - calls: [{tool: reply, args: {text: Fixed.}}]
          request_contains: ["Two found.\n{\"ids\":[4,5]}", Done. It has no result.]
    replies:
      ticket: &ticket [{result: {title: No sound}, request_contains: 'get_ticket {"id":9007199254740993}'}]
      tracker:
        - result: [search, {name: close, description: Closes it.}, reply, delete]
        - result: {content: [{type: text, text: Two found.}], structuredContent: {ids: [4, 5]}}
        - {}
        - result: Sent.
    decisions: {tracker: [approve]}
    expect:
      output: Fixed.
      effects:
        - {node: tracker, channel: MCP tracker/close, status: delivered}
        - {node: tracker, channel: answer, status: delivered}
        - {node: send, status: superseded}
      that: [nodes.send.text == "Sent."]

  - name: an error result is a refusal that the model hears, and the step then delivers
    input: *input
    models:
      desk:
        - calls: [{tool: reply, args: {text: Fixed.}}]
        - {text: It is locked., request_contains: "Error (mcp_error): MCP tracker/reply: the ticket is locked"}
    replies:
      ticket: *ticket
      tracker: [{}, {result: {isError: true, content: [{type: text, text: the ticket is locked}]}}]
      send: [{request_contains: It is locked.}]
    expect:
      effects: [{node: tracker, status: failed}, {node: send, status: delivered}]

  - name: the rejection of another of the node's tools does not hold the step up
    input: *input
    models: {desk: [{calls: [{tool: close}]}, {text: It stays open.}]}
    replies: {ticket: *ticket, tracker: [{}], send: [{}]}
    decisions: {tracker: [reject]}
    expect: {status: succeeded, effects: [{node: send, status: delivered}]}

  - name: a write that is cut is in doubt, and a listing is tried again
    input: *input
    models: {desk: [{calls: [{tool: reply, args: {text: Fixed.}}]}]}
    replies:
      ticket: *ticket
      tracker: [{error: cut}, {}, {error: cut}]
    expect:
      status: waiting
      pending: [{kind: in_doubt, node: tracker, preview: {connection: tracker, tool: reply, args: {text: Fixed.}}}]

  - name: a chosen tool that the server lacks
    input: *input
    replies:
      ticket: *ticket
      tracker: [{result: {tools: [search, closed, reply]}}]
    expect:
      error: {code: unknown_tool, message: 'its tool tracker: the MCP server has no tool "close" (did you mean "closed"?)'}
