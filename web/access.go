package web

import (
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

// accessExtension is where the OpenAPI document says who may call an operation.
const accessExtension = "x-access"

// access is who may call a route. A route that declares none is for admins.
type access struct {
	// Role is the least that will do. Without one, the route needs no credentials.
	Role store.Role `json:"role,omitempty"`
	// Limited, if set, lets in a key that is limited to some graphs.
	Limited reach `json:"limited_keys,omitempty"`
	// KeyRole, if set, is the least that will do for a key.
	KeyRole store.Role `json:"key_role,omitempty"`
	// NoKeys keeps the route to people who are signed in.
	NoKeys bool `json:"no_keys,omitempty"`
}

// reach says how a route is held to a limited key's graphs.
type reach string

const (
	// ownGraph: the path's {name} is one of the key's graphs.
	ownGraph reach = "graph"
	// ownRun: the path's {id} is a run of a version of one of them.
	ownRun reach = "run"
	// ownDecision: as ownRun, and the key was granted decisions.
	ownDecision reach = "decision"
	// byHandler: the handler shows and does only what the caller's reaches and readsRun allow.
	byHandler reach = "filtered"
)

func accessOf(op *huma.Operation) access {
	if a, ok := op.Extensions[accessExtension].(access); ok {
		return a
	}
	return access{Role: store.Admin}
}

func extend[T any](op huma.Operation, name string, value T) huma.Operation {
	if op.Extensions == nil {
		op.Extensions = map[string]any{}
	}
	op.Extensions[name] = value
	return op
}

// public declares that an operation needs no credentials.
func public(op huma.Operation) huma.Operation {
	op.Security = []map[string][]string{}
	return extend(op, accessExtension, access{Limited: byHandler})
}

// viewers declares an operation that every role may call: one that reads, and shows no credential.
func viewers(op huma.Operation) huma.Operation {
	return extend(op, accessExtension, access{Role: store.Viewer})
}

// approvers declares an operation that answers a run's questions.
func approvers(op huma.Operation) huma.Operation {
	return extend(op, accessExtension, access{Role: store.Approver})
}

// builders declares an operation that changes or runs a graph.
func builders(op huma.Operation) huma.Operation {
	return extend(op, accessExtension, access{Role: store.Builder})
}

// signedIn declares an operation on a person's own account.
func signedIn(op huma.Operation) huma.Operation {
	op.Security = []map[string][]string{{"session": {}}}
	return extend(op, accessExtension, access{Role: store.Viewer, NoKeys: true})
}

// peopleOrAdmins declares an operation on keys. A lesser key could otherwise
// outlive its revocation through one that it made, or revoke its owner's better ones.
func peopleOrAdmins(op huma.Operation) huma.Operation {
	return extend(op, accessExtension, access{Role: store.Viewer, KeyRole: store.Admin})
}

// orLimited also lets a limited key call an operation whose role has been declared.
func orLimited(r reach, op huma.Operation) huma.Operation {
	return extend(op, accessExtension, access{Role: accessOf(&op).Role, Limited: r})
}

// limited reports whether the caller is a key that is held to some graphs.
func (c caller) limited() bool { return c.graphs != nil }

// reaches reports whether the caller may know of a graph.
func (c caller) reaches(graph string) bool { return !c.limited() || slices.Contains(c.graphs, graph) }

// readsRun keeps a limited key from the runs of drafts too: those are a builder's own tries.
func (c caller) readsRun(run store.Run) bool {
	return !c.limited() || run.Version != 0 && c.reaches(run.Graph)
}

// permit refuses a caller whom a route is not for. param gives the values in the request's path.
func (s *Server) permit(ctx context.Context, who caller, a access, param func(string) string) error {
	switch {
	case !who.role.Covers(a.Role):
		return forbidden("this needs the role %s, and %s has the role %s", a.Role, who.name(), who.role)
	case who.key != "" && a.NoKeys:
		return forbidden("this is for a person who is signed in, and not for a key")
	case who.key != "" && !who.role.Covers(a.KeyRole):
		return forbidden("this is for a person who is signed in, or a key with the role %s", a.KeyRole)
	case !who.limited() || a.Limited == byHandler:
		return nil
	case a.Limited == "":
		return forbidden("this key is limited to running some graphs and reading their runs")
	case a.Limited == ownGraph:
		return who.mayRun(param("name"))
	case a.Limited == ownDecision && !who.decides:
		return forbidden("this key was not granted decisions")
	}
	run, err := s.store.Run(ctx, param("id"))
	if err == nil && !who.readsRun(run) {
		err = store.ErrNotFound
	}
	return missing(err, noRun, param("id"))
}

// mayRun answers alike for a graph that is another's and for one that does not exist.
func (c caller) mayRun(graph string) error {
	if !c.reaches(graph) {
		return forbidden("this key is limited to other graphs than %.80q", graph)
	}
	return nil
}

func forbidden(format string, args ...any) error {
	return refuse(http.StatusForbidden, "forbidden", format, args...)
}
