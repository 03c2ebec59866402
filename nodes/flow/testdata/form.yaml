version: 1
name: form
nodes:
  in: {type: input}
  ask:
    type: approval
    settings:
      message: "Refund {{ input.who }}?"
      timeout: 2d
      fields:
        - {name: amount, type: integer, required: true, value: "{{ input?.amount }}"}
        - {name: way, options: [card, credit], value: card}
        - note
  nudge: {type: wait, settings: {at: "2025-01-07T10:00:00+01:00"}}
  yes: {type: output.response, settings: {value: "{{ nodes.ask.fields }}"}}
  no: {type: output.response, settings: {value: "{{ nodes.ask.decision }}: {{ nodes.ask.reason }}"}}
edges:
  - {from: in, to: ask}
  - {from: in, to: nudge}
  - {from: ask.approved, to: yes}
  - {from: ask.rejected, to: no}
  - {from: ask.timeout, to: no}
