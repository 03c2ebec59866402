version: 1
name: desk
description: An agent that reads, writes, and then answers by an approved terminal tool or by its paired output.
nodes:
  in: {type: input}
  helper: {type: agent, settings: {model: model/x, prompt: "{{ input.ticket }}"}}
  look: {type: http, settings: {description: Reads., url: "$URL/look", connection: receiver}}
  note:
    type: http
    settings: {description: Writes., method: POST, url: "$URL/note", connection: receiver, approval: never, $WRITE}
  send:
    type: http
    settings: {description: Answers., terminal: true, answer: Done., method: POST, url: "$URL/reply", channel: reply, $WRITE}
  reply: {type: output.webhook, settings: {url: "$URL/reply", connection: receiver, channel: reply, $WRITE}}
  end: {type: output.response, settings: {value: "{{ input.ticket }}"}}
edges:
  - {from: in, to: helper}
  - {from: look, to: helper.tools}
  - {from: note, to: helper.tools}
  - {from: send, to: helper.tools}
  - {from: helper, to: reply}
  - {from: reply, to: end}
