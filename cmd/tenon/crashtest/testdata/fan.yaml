version: 1
name: fan
description: Three writes at once, one of them after an approval, and a fourth when all are done.
nodes:
  in: {type: input}
  left: {type: http, settings: {method: POST, url: "$URL/left", connection: receiver, $WRITE}}
  right: {type: http, settings: {method: PUT, url: "$URL/right", connection: receiver, $WRITE}}
  gated: {type: http, settings: {method: POST, url: "$URL/gated", approval: always, $WRITE}}
  last: {type: output.webhook, settings: {url: "$URL/last", connection: receiver, $WRITE}}
  end: {type: output.response, settings: {value: "{{ input.ticket }}"}}
edges:
  - {from: in, to: left}
  - {from: in, to: right}
  - {from: in, to: gated}
  - {from: left, to: last}
  - {from: right, to: last}
  - {from: gated, to: last}
  - {from: last, to: end}
