version: 1
name: echo
nodes:
  start: {type: input}
  result:
    type: output.response
    settings:
      value: {input: "{{ input }}", user: "{{ run.user }}", conversation: "{{ run.conversation }}"}
edges:
  - {from: start, to: result}
