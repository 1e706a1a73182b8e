package executor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"corbel/engine/lists"
	"corbel/engine/trace"
)

// The most bytes that are kept of an answer, of a call's subject, and of the account of a failure.
const (
	maxAnswer  = 8 << 10
	maxSubject = 500
	maxDetail  = 1000
)

// Turn gathers what a client's output says into events and an Outcome.
type Turn struct {
	task    Task
	emit    func(trace.Event)
	outcome Outcome
	open    map[string]Call
	// once is Command.Once.
	once bool
	// unfinished is set while the output owes its last word.
	unfinished bool
	edited     bool
	// stuck is the refusal of the latest call, if that was refused.
	stuck string
	// printed has the last lines of plain output.
	printed []string
	logged  func(line string)
}

// NewTurn is for a Reader that is given output by other means than Run. emit may be nil.
func NewTurn(task Task, emit func(trace.Event)) *Turn {
	return &Turn{task: task, emit: emit, outcome: Outcome{Session: task.Session}, open: map[string]Call{}}
}

func (t *Turn) send(e trace.Event) {
	if e.At = time.Now().UTC(); t.emit != nil {
		t.emit(e)
	}
}

// Expect says that the output must come to Finish or Fail. If it just stops, the agent has crashed.
func (t *Turn) Expect() { t.unfinished = true }

// Listen has each line of standard error read too. It is never called at the same time as the Reader.
func (t *Turn) Listen(read func(line string)) { t.logged = read }

// Log passes on a line of standard error.
func (t *Turn) Log(line string) {
	if t.logged != nil {
		t.logged(line)
	}
}

// Session records the conversation's id.
func (t *Turn) Session(id string) {
	if id != "" && id != t.outcome.Session && !t.once {
		t.outcome.Session = id
		t.send(trace.Event{Kind: trace.Session, Text: id})
	}
}

// Say records words of the agent. The last are its answer.
func (t *Turn) Say(text string) {
	if text = trace.Clean(strings.TrimSpace(text), maxAnswer); text != "" {
		t.outcome.Answer = text
		t.send(trace.Event{Kind: trace.Message, Text: text})
	}
}

// Print records a line of output that has no known form. The last few are the answer, if the agent says nothing else.
func (t *Turn) Print(line string) {
	const kept = 20
	line = trace.Clean(line, maxDetail)
	t.printed = append(t.printed[max(0, len(t.printed)-kept+1):], line)
	t.send(trace.Event{Kind: trace.Message, Text: line})
}

// Note records a remark of the client.
func (t *Turn) Note(text string) {
	if text != "" {
		t.send(trace.Event{Kind: trace.Note, Text: trace.Clean(text, maxDetail)})
	}
}

// Call is one use of a tool.
type Call struct {
	ID, Tool string
	// Subject is its command, path or query, and never the content of a file.
	Subject string
	// Edits is set if it changes files.
	Edits bool
}

// Call records the start of a call, unless that is under way.
func (t *Turn) Call(call Call) {
	if _, known := t.open[call.ID]; known {
		return
	}
	call.Subject = trace.Clean(strings.ReplaceAll(call.Subject, t.task.Dir+"/", ""), maxSubject)
	t.open[call.ID] = call
	t.outcome.Steps++
	t.send(trace.Event{Kind: trace.Tool, Tool: call.Tool, Text: call.Subject})
}

// end forgets a call, and reports whether it was under way.
func (t *Turn) end(id string) (Call, bool) {
	call, known := t.open[id]
	delete(t.open, id)
	return call, known
}

// Result records the end of a call. Of one that worked it keeps only the size, as that may be any file's content.
func (t *Turn) Result(id, output string, failed bool) {
	call, known := t.end(id)
	if !known {
		return
	}
	t.stuck, t.edited = "", t.edited || call.Edits && !failed
	switch output = strings.TrimSpace(output); {
	case failed:
		output = trace.Clean(output, maxDetail)
	case strings.Contains(output, "\n"):
		output = fmt.Sprintf("%d lines", strings.Count(output, "\n")+1)
	default:
		output = "done"
	}
	t.send(trace.Event{Kind: trace.Result, Tool: call.Tool, Text: output, Failed: failed})
}

// Refuse records the end of a call that was not allowed: by a hook, or else by the client's permissions.
func (t *Turn) Refuse(id, reason string, byHook bool) {
	call, known := t.end(id)
	if !known {
		return
	}
	if t.stuck = ""; !byHook {
		t.stuck = strings.TrimSuffix(call.Tool+": "+call.Subject, ": ")
		t.outcome.Refused = lists.AppendNew(t.outcome.Refused, call.Tool)
	}
	t.send(trace.Event{Kind: trace.Refused, Tool: call.Tool, Text: trace.Clean(reason, maxDetail), Failed: true})
}

// Use records all that the turn has used so far.
func (t *Turn) Use(usage trace.Usage) { t.outcome.Usage = usage }

// Finish records that the agent ended its turn, which outweighs an earlier failure.
func (t *Turn) Finish() { t.unfinished, t.outcome.Failure = false, nil }

// Fail records why the turn could not go on.
func (t *Turn) Fail(failure Failure) {
	failure.Code, failure.Detail = trace.Clean(failure.Code, maxSubject), trace.Clean(strings.TrimSpace(failure.Detail), maxDetail)
	t.unfinished, t.outcome.Failure = false, &failure
}

func (t *Turn) account() {
	if usage := t.outcome.Usage; usage != (trace.Usage{}) {
		t.send(trace.Event{Kind: trace.Used, Usage: &usage})
	}
}

// End judges the turn, given the program's exit code and its standard error.
func (t *Turn) End(exit int, stderr string) Outcome {
	t.outcome.Answer = cmp.Or(t.outcome.Answer, strings.Join(t.printed, "\n"))
	switch {
	case t.outcome.Failure != nil:
	case exit != 0 || t.unfinished:
		said := cmp.Or(lastLines(stderr), lastLines(strings.Join(t.printed, "\n")), "it gave no reason")
		t.Fail(Failure{Family: cmp.Or(Classify(0, said), Crash), Code: fmt.Sprint("exit ", exit), Detail: said})
	case t.stuck != "" && !t.edited:
		t.Fail(Failure{Family: RefusedTools, Detail: "it edited nothing, and stopped when it was refused " + t.stuck})
	}
	t.account()
	if failure := t.outcome.Failure; failure != nil {
		if failure.Family == LostSession {
			t.outcome.Session = ""
		}
		t.send(trace.Event{Kind: trace.Error, Text: failure.Error(), Failed: true})
	}
	return t.outcome
}

// lastLines is where a program says why it gave up.
func lastLines(output string) string {
	const kept = 5
	all := strings.Split(strings.TrimSpace(trace.Clean(output, len(output)+maxDetail)), "\n")
	return strings.Join(all[max(0, len(all)-kept):], "\n")
}
