version: 1
name: asking
nodes:
  start: {type: input}
  desk: {type: agent, settings: {model: local/small, prompt: Answer.}}
  tracker:
    type: mcp
    settings:
      connection: tracker
      tools: [{name: search, effect: read, approval: always}, {name: reply, terminal: true, channel: answer}]
  send: {type: mcp, settings: {connection: tracker, tool: reply, channel: answer}}
edges:
  - {from: start, to: desk}
  - {from: tracker, to: desk.tools}
  - {from: desk, to: send}
