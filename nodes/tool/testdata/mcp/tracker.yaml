version: 1
name: tracker
nodes:
  start: {type: input}
  ticket:
    type: mcp
    settings: {connection: tracker, tool: get_ticket, effect: read, args: {id: "{{ input.id }}"}}
  desk:
    type: agent
    settings: {model: local/small, prompt: "Answer {{ nodes.ticket.data.title }}"}
  tracker:
    type: mcp
    settings:
      connection: tracker
      tools:
        - {name: search, effect: read, description: Finds tickets like this one.}
        - close
        - {name: reply, terminal: true, approval: never, channel: answer, answer: "{{ args.text }}"}
  send:
    type: mcp
    settings: {connection: tracker, tool: reply, channel: answer, args: {text: "{{ nodes.desk.text }}"}}
  answer: {type: output.response, settings: {value: "{{ nodes.desk.text }}"}}
edges:
  - {from: start, to: ticket}
  - {from: ticket, to: desk}
  - {from: tracker, to: desk.tools}
  - {from: desk, to: send}
  - {from: send, to: answer}
