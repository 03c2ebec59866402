version: 1
name: branches
description: Two arms of unequal length that meet, one of them through an approval.
nodes:
  in: {type: input}
  size: {type: switch, settings: {cases: [{port: large, when: input.n > 100}, {port: small, when: input.n > 0}]}}
  one: {type: transform, settings: {value: "{{ input.n }}"}}
  two: {type: http, settings: {method: POST, url: "https://bank.example/large", body: "{{ nodes.one }}", approval: always}}
  three: {type: transform, settings: {value: "{{ nodes.two.body.id }}"}}
  quick: {type: http, settings: {method: POST, url: "https://bank.example/small", headers: {X-Note: "{{ input?.note }}"}, query: {tag: "{{ input?.tags }}"}}}
  join: {type: output.response, settings: {value: {large: "{{ nodes.three }}", small: "{{ nodes.quick?.status }}", user: "{{ run.user }}"}}}
edges:
  - {from: in, to: size}
  - {from: size.large, to: one}
  - {from: one, to: two}
  - {from: two, to: three}
  - {from: three, to: join}
  - {from: size.small, to: quick}
  - {from: quick, to: join}
