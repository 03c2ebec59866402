version: 1
name: each
nodes:
  in: {type: input}
  rate: {type: transform, settings: {value: 10}}
  each:
    type: for_each
    settings:
      items: "{{ input.orders }}"
      concurrency: 2
      result: {index: "{{ index }}", charged: "{{ nodes.charge?.body ?? 'no' }}", rate: "{{ nodes.rate }}"}
      body:
        nodes:
          size: {type: switch, settings: {cases: [{port: large, when: item.kg > 50}]}}
          ask: {type: approval, settings: {message: "Charge order {{ item.id }}?"}}
          charge: {type: http, settings: {method: POST, url: "https://pay.example/{{ item.id }}", body: {eur: "{{ item.kg * nodes.rate }}"}}}
        edges:
          - {from: size.large, to: ask}
          - {from: size.default, to: charge}
          - {from: ask.approved, to: charge}
  out: {type: output.response, settings: {value: "{{ nodes.each }}"}}
edges:
  - {from: in, to: rate}
  - {from: rate, to: each}
  - {from: each, to: out}
