version: 1
name: slack
nodes:
  in: {type: input}
  desk: {type: agent, settings: {model: m/x, prompt: Report.}}
  tell:
    type: slack
    settings:
      description: Tells the team.
      parameters: {type: object, required: [text], properties: {text: {type: string}}}
      terminal: true
      approval: never
      connection: team
      to: "#ops"
      text: "{{ args.text }}"
  note:
    type: slack
    settings:
      description: Leaves a note.
      parameters: {type: object, properties: {thread: {type: string}}}
      connection: team
      to: "#notes"
      text: Looking.
      thread: "{{ args.thread }}"
  out: {type: output.slack, settings: {connection: team, to: "#ops", text: "{{ nodes.desk.text }}"}}
edges:
  - {from: in, to: desk}
  - {from: tell, to: desk.tools}
  - {from: note, to: desk.tools}
  - {from: desk, to: out}
