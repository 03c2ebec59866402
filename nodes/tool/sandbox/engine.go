package sandbox

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"modernc.org/quickjs"
	"modernc.org/quickjs/intl"
)

// The limits within which Check parses code.
const (
	checkMemoryMB = 32
	// The parser reads what is in brackets once for each pair around it, so this bounds its time too.
	checkStack = 200
)

//go:embed harness.js
var harness string

var (
	// authorsFrame finds the code's lines in a stack. The harness goes through eval, so its frames have another name.
	authorsFrame = regexp.MustCompile(`<eval>:(\d+)`)
	// usesIntl spares other code the cost of setting Intl up, which is most of a small job's.
	usesIntl = regexp.MustCompile(`Intl|toLocale`)
)

// function keeps each line of the body at its own number.
func function(body string) string { return "(async function (input) {" + body + "\n})" }

// parse returns the code's syntax error, unless that is only one of its own limits.
func parse(vm *quickjs.VM, job Job) *Fault {
	vm.SetMemoryLimit(checkMemoryMB << 20)
	vm.SetMaxStackSize(checkStack)
	_, err := vm.Compile(function(job.Code), quickjs.EvalGlobal)
	if thrown, ok := errors.AsType[*quickjs.Error](err); ok && thrown.Name == "SyntaxError" && thrown.Message != "stack overflow" && thrown.Message != "out of memory" {
		return job.thrown(thrown.Error(), thrown.Stack)
	}
	return nil
}

// evaluate runs a job in a new engine, so that nothing of one job is left for the next.
func evaluate(job Job, send func(report)) (result []byte, fault *Fault) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, &Fault{Code: Crashed, Message: err.Error()}
	}
	defer func() { _ = vm.Close() }()
	if job.OnlyParse {
		return nil, parse(vm, job)
	}

	var ended bool
	err = job.play(vm, func(kind, text, stack string) {
		switch kind {
		case "log":
			send(report{Line: text})
		case "truncated":
			send(report{Truncated: true})
		case "result":
			ended, result = true, []byte(text)
		case "unfit":
			ended, fault = true, &Fault{Code: BadResult, Message: text}
		case "thrown":
			ended, fault = true, job.thrown(text, stack)
		}
	})
	thrown, isThrown := errors.AsType[*quickjs.Error](err)
	switch {
	case len(result) > job.MaxResult:
		return nil, &Fault{Code: TooLarge, Message: fmt.Sprintf("the result is larger than %d MiB", job.MaxResult>>20)}
	case ended:
		return result, fault
	case isThrown:
		return nil, job.thrown(thrown.Error(), thrown.Stack)
	case err != nil:
		return nil, &Fault{Code: Crashed, Message: err.Error()}
	}
	if _, err := vm.Eval("void new ArrayBuffer(1 << 16)", quickjs.EvalGlobal); err != nil { // The harness had no room left to tell of it.
		return nil, job.thrown("", "")
	}
	return nil, &Fault{Code: Threw, Message: "the code awaits a promise that nothing will settle"}
}

// play runs the job until it has nothing left to do. tell is the harness's one way out.
func (job Job) play(vm *quickjs.VM, tell func(kind, text, stack string)) error {
	if err := vm.RegisterFunc("tell", tell, false); err != nil {
		return err
	}
	if usesIntl.MatchString(job.Code) {
		if err := intl.Register(vm); err != nil {
			return err
		}
	}
	run, err := vm.CallValue("(source, ...rest) => (0, eval)(source)(...rest)", harness, job.Now.UnixMilli(), job.Seed, maxLines, maxLineLength)
	if err != nil {
		return err
	}
	defer run.Free()
	vm.SetMemoryLimit(uintptr(job.MemoryMB) << 20)
	body, err := vm.EvalValue(function(job.Code), quickjs.EvalGlobal)
	if err != nil {
		return err
	}
	defer body.Free()
	if _, err := run.Call(quickjs.UndefinedValue, body, string(job.Input)); err != nil {
		return err
	}
	for { // One call runs only so many, and then says so with a plain error.
		ran, err := vm.ExecutePendingJobs()
		if _, isThrown := errors.AsType[*quickjs.Error](err); isThrown || err == nil || ran == 0 {
			return err
		}
	}
}

// thrown describes an exception. With no room even for an error or its text, the engine throws null or says nothing.
func (job Job) thrown(text, stack string) *Fault {
	fault := &Fault{Code: Threw, Message: fmt.Sprintf("%.*s", maxLineLength, text)}
	if frame := authorsFrame.FindStringSubmatch(stack); frame != nil {
		line, _ := strconv.Atoi(frame[1])
		fault.Line = min(line, strings.Count(strings.TrimRight(job.Code, "\r\n"), "\n")+1)
	}
	if cmp.Or(text, "null") == "null" || strings.HasPrefix(text, "InternalError: out of memory") {
		fault.Code, fault.Message = OutOfMemory, fmt.Sprintf("the code needs more than %d MiB of memory; hold less at once, or raise memory_mb", job.MemoryMB)
	}
	return fault
}
