version: 1
name: replies
nodes:
  in: {type: input}
  each:
    type: for_each
    settings:
      items: [a, b]
      body:
        nodes:
          writer: {type: agent, settings: {model: m/x, prompt: "{{ item }}", budget: {tokens: 15}}}
          send: {type: http, settings: {description: d, terminal: true, approval: never, method: POST, url: "https://chat.example", channel: chat}}
          reply: {type: output.webhook, settings: {url: "https://chat.example", channel: chat}}
        edges:
          - {from: send, to: writer.tools}
          - {from: writer, to: reply}
edges:
  - {from: in, to: each}
