version: 1
name: broken
nodes:
  start: {type: input}
  result:
    type: output.response
    settings: {valeu: 1}
edges:
  - {from: start, to: result}
  - {from: strat, to: result}
