// Tenon is a canvas and runtime for agent workflows. This package is its command
// line: flags, wiring and the terminal. It knows nothing of how a graph runs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve         serveCommand         `cmd:"" help:"Serve the canvas and the API, and work on runs."`
	Worker        workerCommand        `cmd:"" help:"Work on the runs in a Postgres database, with no canvas or API."`
	Run           runCommand           `cmd:"" help:"Run a graph once, with no server."`
	Check         checkCommand         `cmd:"" help:"Show a graph's problems, and who delivers on each channel."`
	Test          testCommand          `cmd:"" help:"Run *.test.yaml fixtures."`
	Record        recordCommand        `cmd:"" help:"Write a fixture from a run."`
	Eval          evalCommand          `cmd:"" help:"Run a graph with live models over a data set, and send nothing."`
	Push          pushCommand          `cmd:"" help:"Send graphs and their fixtures to a server."`
	Pull          pullCommand          `cmd:"" help:"Fetch graphs and their fixtures from a server."`
	Schema        schemaCommand        `cmd:"" help:"Print the JSON Schema of graphs or fixtures, for an editor."`
	Decide        decideCommand        `cmd:"" help:"Answer a run that waits: an approval, or a write in doubt."`
	Resume        resumeCommand        `cmd:"" help:"Go on with a run that a stopped or killed process left in a data folder."`
	Diagnose      diagnoseCommand      `cmd:"" help:"Show what is known about a failed run."`
	Retry         retryCommand         `cmd:"" help:"Retry a failed or cancelled run, as a new one."`
	RotateKey     rotateKeyCommand     `cmd:"" help:"Encrypt the stored credentials with a new secret key."`
	Examples      examplesCommand      `cmd:"" help:"List the examples, or write them to a folder."`
	Backup        backupCommand        `cmd:"" help:"Write a data folder's database to a file, also while it is served."`
	Restore       restoreCommand       `cmd:"" help:"Make a backup the database of a new data folder."`
	Copy          copyCommand          `cmd:"" help:"Copy a data folder into an empty Postgres database."`
	Erase         eraseCommand         `cmd:"" help:"Delete all that is kept of end users."`
	ResetPassword resetPasswordCommand `cmd:"" help:"Print a link with which a person sets a new password."`
	OpenAPI       openAPICommand       `cmd:"" name:"openapi" help:"Print the API's OpenAPI document."`
	Version       versionCommand       `cmd:"" help:"Print Tenon's version."`
}

// The exit codes, beside 0.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitWaiting = 3
)

// exit ends the process with a code. Its cause is nil if the command has said all there is to say.
type exit struct {
	code  int
	cause error
}

func (e exit) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func badUsage(cause error) error { return exit{exitUsage, cause} }

func main() {
	err := execute(os.Args[1:])
	if err == nil {
		err = stdout.err
	}
	if err == nil {
		return
	}
	if err.Error() != "" {
		stderr.printf("tenon: %v\n", err)
	}
	if e, ok := errors.AsType[exit](err); ok {
		os.Exit(e.code)
	}
	os.Exit(exitFailed)
}

func execute(args []string) error {
	// An empty variable counts as unset, which is what a template leaves of one.
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TENON_") && value == "" {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	parser := kong.Must(&commands{}, kong.Name("tenon"), kong.Description("A canvas and runtime for agent workflows."))
	command, err := parser.Parse(args)
	if parse, ok := errors.AsType[*kong.ParseError](err); ok && len(args) == 0 {
		parser.Stdout = os.Stderr
		return exit{exitUsage, parse.Context.PrintUsage(false)}
	}
	if err != nil {
		return badUsage(fmt.Errorf("%w (see tenon --help)", err))
	}
	paceCollector()
	command.BindTo(context.Background(), (*context.Context)(nil))
	return command.Run()
}
