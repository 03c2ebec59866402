version: 1
name: line
description: A read and then two writes. Nothing is committed between the read and the first intent.
nodes:
  in: {type: input}
  look: {type: http, settings: {url: "$URL/look", connection: receiver, timeout: 1h}}
  first: {type: http, settings: {method: POST, url: "$URL/first", connection: receiver, $WRITE}}
  second: {type: http, settings: {method: POST, url: "$URL/second", connection: receiver, $WRITE}}
  end: {type: output.response, settings: {value: "{{ input.ticket }}"}}
edges:
  - {from: in, to: look}
  - {from: look, to: first}
  - {from: first, to: second}
  - {from: second, to: end}
