version: 1
name: loop
nodes:
  in: {type: input}
  poll:
    type: loop
    settings:
      max_iterations: 3
      until: result.state == "done"
      result: {state: "{{ nodes.check.body }}", seen: "{{ (previous?.seen ?? 0) + 1 }}", at: "{{ now() }}"}
      body:
        nodes:
          pause: {type: wait, settings: {for: "{{ index + 1 }}d"}}
          check: {type: http, settings: {url: "https://jobs.example/1", query: {last: "{{ previous?.state }}"}}}
        edges:
          - {from: pause, to: check}
  out: {type: output.response, settings: {value: "{{ nodes.poll }}"}}
edges:
  - {from: in, to: poll}
  - {from: poll, to: out}
