version: 1
name: caller
nodes:
  in: {type: input}
  way: {type: switch, settings: {cases: [{port: direct, when: '"order" in input'}]}}
  sub: {type: graph, settings: {graph: refund, input: {order: "{{ input.order }}"}}}
  out: {type: output.response, settings: {value: "{{ nodes.sub }}"}}
  desk: {type: agent, settings: {model: m/x, prompt: hi}}
  refund: {type: graph, settings: {graph: refund, description: Refund an order.}}
  reply: {type: output.webhook, settings: {url: "https://chat.example/{{ input.room ?? 'reply' }}"}}
edges:
  - {from: in, to: way}
  - {from: way.direct, to: sub}
  - {from: sub, to: out}
  - {from: way.default, to: desk}
  - {from: refund, to: desk.tools}
  - {from: desk, to: reply}
