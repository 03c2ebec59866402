version: 1
name: notify
nodes:
  start: {type: input}
  hook:
    type: output.webhook
    settings: {url: "RECEIVER_URL/{{ input.how }}", body: {text: ping}}
edges:
  - {from: start, to: hook}
