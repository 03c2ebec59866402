package runtime

// toolLeads has the leads for the errors of tools, files and credentials.
var toolLeads = map[string]lead{
	"no_connection": {
		[]string{"The service may not have been running, or its program may not start.", "The host or port may be wrong.", "A firewall may be stopping this machine."},
		"From the machine that runs Tenon, reach the connection's address with another client, or run its command. If that works, compare its settings with the connection's.",
	},
	"no_reply": leads[string(PhaseWaiting)],
	"invalid_reply": {
		[]string{"The address may serve another kind of content than response says.", "A sign-in or error page may have come with a status of success."},
		"Run the node with response: text, and read what comes.",
	},
	"wrong_origin": {
		[]string{"The URL may differ from the connection's base_url in its scheme, host or port.", "Data or a redirect may have chosen the address."},
		"Compare the origin in the error with the connection's base_url.",
	},
	"too_large": {
		[]string{"This run's data may be larger than usual.", "A filter may be missing, or ignored by the service."},
		"Compare the limit in the error with the size in a run that succeeded.",
	},
	"too_many_pages": {
		[]string{"The list may be longer than max_pages allows.", "The service may offer a next page even after the last."},
		"Read the last read.finished events. If their items are new, suspect the limit; if there are none, the list needs until.",
	},
	"pagination_loop": {
		[]string{"The service may not know param by that name.", "It may repeat its last page or cursor at the end."},
		"Read the pages in the trace. If the second repeats the first, suspect param; if a later one repeats, the list needs until.",
	},
	"slack_error": {
		[]string{"The app may not be in the channel, or may lack a scope.", "The token may be revoked, or another workspace's.", "The text or blocks may break one of Slack's rules."},
		"Read Slack's answer in the error's details, then post a plain text to the same channel. If that is refused too, suspect the app; if not, the message.",
	},
	"smtp_error": {
		[]string{"The server may not accept the sign-in, or this sender.", "A recipient may not exist.", "The server may refuse the mail's size or content."},
		"Send a one-line mail to yourself through the same connection. If the mail server refuses that too, suspect the connection; if not, the recipients or the content.",
	},
	"sql_error": {
		[]string{"The query may not match the database's tables.", "A value may break a constraint, or have the wrong type.", "The role may lack a right."},
		"Look up details.sqlstate, and run the query with the same values as the same role, in a transaction that you roll back.",
	},
	"invalid_query": {
		[]string{"The text in raw() may be a change, or several statements.", "It may be wrapped in prose or a code fence."},
		"Read the value that went into raw(), in the input or an upstream result.",
	},
	"too_many_rows": {
		[]string{"The query may lack a condition, or a join may multiply its rows.", "The table may have outgrown max_rows."},
		"Count the query's rows by hand, and compare that with what you expect.",
	},
	"mcp_error": {
		[]string{"The arguments may not suit the tool.", "The server may have failed to reach what it stands for."},
		"Call the tool with the same arguments from another MCP client, and read the server's log.",
	},
	"unknown_tool": {
		[]string{"The name may be misspelt, or the server may have renamed the tool.", "The server may hide it from this credential."},
		"List the server's tools with the same credential.",
	},
	"code_error": {
		[]string{"This run's input may lack what the code expects.", "The code may use what the sandbox lacks, such as fetch or a module."},
		"Read the line that the error names beside this run's input, and any code.logged event.",
	},
	"invalid_result": {
		[]string{"A missing field may have made a number NaN or a date invalid.", "The code may lack an await."},
		"Log the values from which the code makes the place that the error names.",
	},
	"out_of_memory": {
		[]string{"The input may be too large for memory_mb.", "A loop may be growing a value without end."},
		"Run the code on a small input. If it fails again, suspect a loop.",
	},
	"code_crashed": {
		[]string{"The system may have killed the process for want of memory.", "The code may have met a fault in the engine."},
		"Run it again with the same input. If it passes, read the system's log for that time.",
	},
	"unknown_file": {
		[]string{"The file may have been uploaded to a Tenon with another database.", "A model or a caller may have made its value up."},
		"Find where the digest first appears in the run, and ask GET /files/{digest} for it.",
	},
	"unsupported_file": {
		[]string{"The file may be of a kind that models cannot read.", "It may be text in another encoding than UTF-8."},
		"Download the file, and look at its bytes rather than its name.",
	},
	"no_token": {
		[]string{"The provider may have been down.", "It may not accept the client's id, secret or scope, or the way in which the secret is sent."},
		"Ask the token_url for a token by hand. If it gives one, try the other client_auth.",
	},
	"not_connected": {
		[]string{"The authorization may never have been given, or may have been revoked or have run out.", "An edit of the connection may have ended it."},
		"Read the connection's authorization on the Connections page.",
	},
	"secret_required": {
		[]string{"The run may have been started without a token for the connection.", "The connection's address, or the secret key, may have changed since."},
		"Compare the names in the request's secrets with the connection that the error names.",
	},
}
