version: 1
name: nested
nodes:
  in: {type: input}
  rows:
    type: for_each
    settings:
      items: "{{ input.rows }}"
      result: "{{ nodes.cells ?? nodes.excuse }}"
      body:
        nodes:
          row: {type: transform, settings: {value: "{{ index }}"}}
          cells:
            type: for_each
            settings:
              items: "{{ item }}"
              result: "{{ nodes.row }}.{{ index }}: {{ nodes.share }}"
              body:
                nodes:
                  ask: {type: approval, settings: {message: Go on}}
                  share: {type: transform, settings: {value: "{{ 12 / item }}"}}
          excuse: {type: transform, settings: {value: "{{ nodes.cells.node }}"}}
        edges:
          - {from: row, to: cells}
          - {from: cells.error, to: excuse}
  out: {type: output.response, settings: {value: "{{ map(nodes.rows, type(#) == 'map' ? #.node : #) }}"}}
edges:
  - {from: in, to: rows}
  - {from: rows, to: out}
