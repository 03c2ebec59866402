version: 1
name: rounds
nodes:
  in: {type: input}
  each:
    type: for_each
    settings:
      items: [done, asks, sleeps]
      result: "{{ item }} {{ nodes.claim.new }} {{ nodes.twice }}"
      body:
        nodes:
          claim: {type: state, settings: {op: add_if_new, key: "{{ item }}"}}
          twice:
            type: loop
            settings:
              until: index == 1
              result: "{{ (previous ?? 0) + nodes.sub }}"
              body:
                nodes:
                  sub: {type: graph, settings: {graph: inner, input: "{{ index == 1 ? item : 'done' }}"}}
        edges:
          - {from: claim, to: twice}
  out: {type: output.response, settings: {value: "{{ nodes.each }}"}}
edges:
  - {from: in, to: each}
  - {from: each, to: out}
