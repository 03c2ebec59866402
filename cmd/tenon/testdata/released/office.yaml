version: 1
name: office
nodes:
  start: {type: input, settings: {webhook: github}}
  route:
    type: switch
    settings:
      cases:
        - {port: talk, when: input.do == "talk"}
        - {port: send, when: input.do == "send"}
        - {port: ask, when: input.do == "ask"}
        - {port: sleep, when: input.do == "sleep"}
  clerk:
    type: agent
    settings: {model: brain/small, prompt: "{{ input.say }}"}
  greeted:
    type: state
    settings: {op: add_if_new, key: greeted, scope: user}
  result:
    type: output.response
    settings: {value: "Second: {{ nodes.clerk.text }} {{ nodes.greeted.new }}"}
  post:
    type: http
    settings: {connection: desk, method: POST, url: "http://127.0.0.1:17309/{{ input.how }}", body: {after: start}}
  careful:
    type: http
    settings: {connection: desk, method: POST, url: "http://127.0.0.1:17309/approved", body: {after: approval}, approval: always, approval_timeout: 9999d}
  nap:
    type: wait
    settings: {for: 10s}
  rested:
    type: http
    settings: {connection: desk, method: POST, url: "http://127.0.0.1:17309/rested", body: {after: sleep}}
edges:
  - {from: start, to: route}
  - {from: route.talk, to: clerk}
  - {from: clerk, to: greeted}
  - {from: greeted, to: result}
  - {from: route.send, to: post}
  - {from: route.ask, to: careful}
  - {from: route.sleep, to: nap}
  - {from: nap, to: rested}
