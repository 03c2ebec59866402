package main

import (
	"context"
	"net/http"
	"strings"

	"tenon/graph"
	"tenon/store"
	"tenon/web"
)

type eraseCommand struct {
	Users []string `arg:"" name:"user" help:"End users' ids, as their runs were given them."`
	keptFlags
}

// Help is shown under the command's usage.
func (eraseCommand) Help() string {
	return "It cancels their unfinished runs, and deletes their runs, memory, state and files in every graph. It cannot be undone."
}

// Run erases, and prints what went.
func (c eraseCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(k keeper) error {
		gone, err := k.erase(ctx, c.Users)
		switch {
		case err != nil:
		case c.JSON:
			stdout.json(gone)
		default:
			stdout.printf("runs: %d (%d cancelled first), memories: %d, files: %d\nIn the audit log: %s\n",
				gone.Runs, gone.Cancelled, gone.Memories, gone.Files, strings.Join(gone.Receipts, " "))
		}
		return err
	})
}

func (r remote) erase(ctx context.Context, users []string) (gone web.Erasure, err error) {
	err = r.askKeeper(ctx, http.MethodPost, "/erasures", graph.JSON(web.ErasureRequest{Users: users}), &gone)
	return gone, err
}

func (f folder) erase(ctx context.Context, users []string) (gone web.Erasure, err error) {
	gone.Receipts = web.ErasureReceipts(f.store, users)
	entry := store.AuditEntry{Actor: atTerminal, Action: web.ErasureAction, Subject: strings.Join(gone.Receipts, " ")}
	ctx = f.store.Audited(ctx, &store.Audit{AuditEntry: entry})
	if gone.Erased, err = f.engine.Erase(ctx, users, atTerminal); err == nil {
		err = f.store.SettleAudit(ctx)
	}
	return gone, err
}
