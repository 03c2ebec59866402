package store

import "slices"

// Role is what a person or a key may do. Each may do all that those before it may.
type Role string

// The roles.
const (
	Viewer   Role = "viewer"
	Approver Role = "approver"
	Builder  Role = "builder"
	Admin    Role = "admin"
)

var roles = []Role{Viewer, Approver, Builder, Admin}

// Covers reports whether r may do all that other may. Every role covers the empty one.
func (r Role) Covers(other Role) bool { return slices.Index(roles, r) >= slices.Index(roles, other) }

// AtMost returns the lower of two roles.
func (r Role) AtMost(other Role) Role {
	if r.Covers(other) {
		return other
	}
	return r
}
