version: 1
name: inner
nodes:
  in: {type: input}
  way: {type: switch, settings: {cases: [{port: asks, when: input == "asks"}, {port: sleeps, when: input == "sleeps"}]}}
  form: {type: approval, settings: {message: How many?, fields: [{name: count, type: integer, value: 5}]}}
  pause: {type: wait, settings: {for: 1d}}
  post: {type: http, settings: {method: POST, url: "https://office.example/post", body: {count: "{{ nodes.form?.fields?.count ?? 1 }}"}}}
  out: {type: output.response, settings: {value: "{{ nodes.post.body.count }}"}}
edges:
  - {from: in, to: way}
  - {from: way.asks, to: form}
  - {from: way.sleeps, to: pause}
  - {from: way.default, to: post}
  - {from: form.approved, to: post}
  - {from: pause, to: post}
  - {from: post, to: out}
