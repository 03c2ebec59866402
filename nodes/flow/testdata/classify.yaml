version: 1
name: classify
description: A model chooses one of two branches.
nodes:
  in: {type: input}
  sort:
    type: classify
    settings:
      model: m/x
      fallback: spare/y
      provider_retries: 1
      text: "{{ input.text ?? 'The roof leaks.' }}"
      classes: [{name: urgent, description: Cannot wait a day.}, other]
  now: {type: output.response, settings: {value: "now: {{ nodes.sort.class }}"}}
  later: {type: output.response, settings: {value: later}}
edges:
  - {from: in, to: sort}
  - {from: sort.urgent, to: now}
  - {from: sort.other, to: later}
