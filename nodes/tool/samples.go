package tool

import (
	"tenon/graph"
	"tenon/nodes"
)

// Sample implements nodes.Sampler: paging is tried on the last reply.
func (n *httpNode) Sample(_ graph.Env, past nodes.Past) (map[string]any, bool) {
	reply, replied := past.Result.(map[string]any)
	page := map[string]any{"status": reply["status"], "headers": reply["headers"], "body": reply["body"], "number": 1}
	names := map[string]any{"page": page}
	if pages, paged := reply["pages"]; paged {
		page["number"], names["items"] = pages, reply["items"]
	}
	return names, replied
}
