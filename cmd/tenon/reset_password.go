package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tenon/store"
	"tenon/web"
)

type resetPasswordCommand struct {
	Email     string `arg:"" help:"Whose password is lost."`
	Data      string `env:"TENON_DATA" default:"./tenon-data" help:"The data folder. A server may be using it."`
	Database  string `env:"TENON_DATABASE" placeholder:"URL" help:"A Postgres database, in place of the data folder."`
	PublicURL string `env:"TENON_PUBLIC_URL" default:"http://127.0.0.1:7300" help:"Where people open the canvas, for the link."`
}

// Run prints a link, so that no password passes through a shell's history or a process list.
func (c resetPasswordCommand) Run(ctx context.Context) (err error) {
	db, err := store.OpenBeside(ctx, c.Data, c.Database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	user, err := db.UserByEmail(ctx, c.Email)
	if errors.Is(err, store.ErrNotFound) {
		return nobodyHas(ctx, db, c.Email)
	}
	if err != nil {
		return err
	}
	ctx = db.AuditedAs(ctx, store.AuditEntry{Actor: atTerminal, Action: "person.reset_link_made"})
	_, token, err := db.Reset(ctx, store.Invitation{UserID: &user.ID, CreatedBy: atTerminal})
	if err != nil {
		return fmt.Errorf("%w; after an upgrade, start the server once first", err)
	}
	stderr.printf("This link sets a new password for %s, once, within %.0f hours:\n", user.Email, store.ResetLife.Hours())
	stdout.printf("%s\n", web.JoinLink(c.PublicURL, token))
	return nil
}

func nobodyHas(ctx context.Context, db *store.Store, email string) error {
	users, err := db.Users(ctx)
	var admins []string
	for _, u := range users {
		if u.Role == store.Admin {
			admins = append(admins, u.Email)
		}
	}
	if admins == nil {
		return errors.Join(errors.New("there is no admin yet: tenon serve prints a link that makes one"), err)
	}
	return fmt.Errorf("nobody has the email %q; the admins are %s", email, strings.Join(admins, ", "))
}
