package web

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"tenon/store"
)

// auditExtension is where the OpenAPI document names the entry that an operation leaves.
const auditExtension = "x-audit"

// audited declares that an operation leaves an entry, such as "connection.saved". The entry is stored in
// the transaction of the handler's first write, or, if it succeeds without one, before it is answered.
// Its subject is the values in the path, unless the handler calls auditSubject.
func audited(action string, op huma.Operation) huma.Operation {
	return extend(op, auditExtension, action)
}

// auditSubject names what an audited handler is about to change.
func (s *Server) auditSubject(ctx context.Context, subject string) {
	s.store.Audit(ctx).Subject = subject
}

// auditDetail says how an audited handler is about to change it. It must hold no secret, and no end user's data.
func (s *Server) auditDetail(ctx context.Context, format string, args ...any) {
	s.store.Audit(ctx).Detail = fmt.Sprintf(format, args...)
}

// auditAs makes an open route's entry that of the person whom its link is for.
func (s *Server) auditAs(ctx context.Context, email, detail string) {
	a := s.store.Audit(ctx)
	a.Actor, a.Owner = email, ""
	a.Describe(email, detail)
}

// beginAudit gives a request its entry.
func (s *Server) beginAudit(action string) func(huma.Context, func(huma.Context)) {
	return func(request huma.Context, next func(huma.Context)) {
		var values []string
		for _, param := range humagin.Unwrap(request).Params {
			values = append(values, param.Value)
		}
		who := callerOf(request.Context())
		entry := store.AuditEntry{Actor: who.name(), Action: action, Subject: strings.Join(values, "/"), Address: who.address.String()}
		if who.key != "" {
			entry.Owner = who.email
		}
		next(huma.WithContext(request, s.store.Audited(request.Context(), &store.Audit{AuditEntry: entry})))
	}
}

type auditEntry struct {
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	Actor   string    `json:"actor" doc:"A person's email, key:NAME, or terminal."`
	Owner   string    `json:"owner,omitempty" doc:"The person whose key it was."`
	Action  string    `json:"action" doc:"An operation's x-audit."`
	Subject string    `json:"subject" doc:"What was changed."`
	Detail  string    `json:"detail,omitempty"`
	Address string    `json:"address,omitempty" doc:"Where the request came from."`
}

type auditPage struct {
	Entries    []auditEntry `json:"entries" doc:"Newest first."`
	NextCursor string       `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

type listAuditInput struct {
	Actor   string `query:"actor" doc:"A person's email chooses their keys too."`
	Action  string `query:"action"`
	Subject string `query:"subject"`
	Paging
}

func (s *Server) auditRoutes(api huma.API) {
	handle(s, api, operation("listAudit", "GET /audit", "Read the audit log"), s.listAudit)
}

func (s *Server) listAudit(ctx context.Context, in *listAuditInput) (*reply[auditPage], error) {
	stored, next, err := s.store.AuditEntries(ctx, store.AuditFilter{Actor: in.Actor, Action: in.Action, Subject: in.Subject, Cursor: in.Cursor, Limit: in.Limit})
	entries := make([]auditEntry, len(stored))
	for i, e := range stored {
		entries[i] = auditEntry(e)
	}
	return &reply[auditPage]{auditPage{Entries: entries, NextCursor: next}}, err
}
