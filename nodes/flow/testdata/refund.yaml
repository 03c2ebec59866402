version: 1
name: refund
nodes:
  in: {type: input, settings: {schema: {type: object, required: [order], properties: {order: {type: integer}}}}}
  pay: {type: http, settings: {method: POST, url: "https://pay.example/{{ input.order }}"}}
  tell: {type: http, settings: {method: POST, url: "https://chat.example/tell", approval: never}}
  out: {type: output.response, settings: {value: "{{ nodes.pay.body }}"}}
edges:
  - {from: in, to: pay}
  - {from: pay, to: tell}
  - {from: tell, to: out}
