package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

type runCommand struct {
	Graph        string   `arg:"" help:"The graph's file, YAML or JSON."`
	Input        string   `env:"TENON_INPUT" default:"{}" placeholder:"JSON|@FILE" help:"The run's input. @- reads it from stdin."`
	File         []string `env:"TENON_FILE" sep:"none" placeholder:"FIELD=PATH" help:"Add a file to the input. The same field twice makes a list."`
	Save         string   `env:"TENON_SAVE" placeholder:"DIR" help:"Write the output's files to this folder. A name that is taken gets a number."`
	User         string   `env:"TENON_USER" help:"Who the run is for."`
	Conversation string   `env:"TENON_CONVERSATION" help:"The conversation that the run belongs to."`
	Data         string   `env:"TENON_DATA" placeholder:"DIR" help:"Keep the run in this data folder, and use its connections."`
	secretsFlag
	connectionsFlag
	jsonFlag
}

// Run runs the graph until it ends, or waits for a person who is not at the terminal.
func (c runCommand) Run(ctx context.Context) (err error) {
	source, err := readFile("the graph", c.Graph)
	if err != nil {
		return err
	}
	input, err := readJSON("--input", c.Input)
	if err != nil {
		return err
	}
	secrets, err := c.secrets()
	if err != nil {
		return err
	}
	plan, compiled := graph.Compile(source, builtin.Registry(), runtime.Beside(c.Graph))
	for _, problem := range compiled.Problems {
		stderr.printf("%s\n", problem.In(c.Graph))
	}
	if plan == nil {
		return refuse(c.JSON, &nodes.Error{Code: "invalid_graph", Message: "the graph has problems", Details: graph.JSON(compiled.Problems)})
	}
	input, uploads, err := addFiles(input, c.File, plan.Entry.Shape.Input)
	if err != nil {
		return badUsage(err)
	}
	if c.Save != "" { // Finding out after the run would lose its files.
		if err := os.MkdirAll(c.Save, 0o777); err != nil {
			return badUsage(fmt.Errorf("cannot make --save: %w", err))
		}
	}

	sys, err := openSystem(ctx, c.Data, c.connectionsFlag)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.store.Close()) }()
	for _, upload := range uploads {
		if _, err := sys.engine.Files().Put(ctx, upload); err != nil {
			return err
		}
	}
	interrupt, stop := untilSignal(ctx, "Cancelling the run")
	defer stop()

	id, err := "", c.checkTurn(ctx, sys.engine, plan.Name)
	if err == nil {
		id, err = sys.engine.Create(ctx, runtime.Start{Source: source, Graphs: plan.CalledGraph, Input: input, User: c.User, Conversation: c.Conversation, Secrets: secrets})
	}
	if refusal, ok := errors.AsType[*nodes.Error](err); ok {
		return refuse(c.JSON, refusal)
	}
	if err != nil {
		return err
	}
	run, err := newAttendant(sys.engine, id, c.Data != "").attend(ctx, interrupt)
	if err != nil {
		return err
	}
	if err := report(run, c.JSON, keptIn(c.Data, c.connectionsFlag)); err != nil {
		return err
	}
	return c.saveFiles(ctx, sys.engine.Files(), run.Output)
}

// checkTurn refuses a run that would only queue behind an unfinished turn. It would be sent later, after this command had reported a failure.
func (c runCommand) checkTurn(ctx context.Context, engine *runtime.Engine, graphName string) error {
	if c.Conversation == "" {
		return nil
	}
	queued, _, err := engine.List(ctx, store.RunFilter{Graph: graphName, User: c.User, Conversation: c.Conversation, Status: string(runtime.Queued)})
	for _, ahead := range slices.Backward(queued) {
		if ahead.User == c.User {
			return nodes.Errorf("conversation_busy", "no run was made, because an earlier turn is unfinished; go on with it: tenon resume %s %s", ahead.ID, keptIn(c.Data, c.connectionsFlag))
		}
	}
	return err
}
