version: 1
name: orders
nodes:
  start:
    type: input
    settings: {schema: {type: object, properties: {orders: {type: array, items: {type: object, properties: {id: {type: integer}}}}}}}
  fetch: {type: http, settings: {url: RECEIVER/stock, connection: shop}}
  each:
    type: for_each
    settings:
      items: "{{ input.orders }}"
      result: "{{ nodes.tag }}"
      body:
        nodes:
          twice:
            type: loop
            settings:
              until: index == 1
              result: "{{ nodes.add }}"
              body: {nodes: {add: {type: transform, settings: {value: "{{ (previous ?? 0) + 5 }}"}}}}
          tag: {type: transform, settings: {value: "order {{ item.id }}"}}
        edges: [{from: twice, to: tag}]
  result: {type: output.response, settings: {value: "{{ nodes.each }}"}}
edges:
  - {from: start, to: fetch}
  - {from: fetch, to: each}
  - {from: each, to: result}
