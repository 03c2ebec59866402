version: 1
name: schema
description: An agent checked by a schema and by rules, whose failure is handled.
nodes:
  in: {type: input}
  sorter:
    type: agent
    settings:
      model: m/x
      prompt: Sort this parcel.
      max_retries: 1
      output_schema: {type: object, required: [bin], properties: {bin: {type: integer}}}
      judge:
        criteria:
          - {name: exists, description: There are only ten bins., rule: "candidate.data.bin == 99 ? 7 : candidate.data.bin <= 10"}
  sorted: {type: output.response, settings: {value: "{{ nodes.sorter.data.bin }}"}}
  unsorted: {type: output.response, settings: {value: {why: "{{ nodes.sorter.code }}", last: "{{ nodes.sorter.details.candidate.text }}"}}}
edges:
  - {from: in, to: sorter}
  - {from: sorter, to: sorted}
  - {from: sorter.error, to: unsorted}
