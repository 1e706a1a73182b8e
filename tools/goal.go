package tools

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/names"
	"corbel/engine/run"
	"corbel/engine/store"
)

var goalAct = Act{
	Name: "goal", Words: "[rounds=N] [time=2h] TASK...|todo:ID|run:ID|off", Summary: "Keep an agent going on a task until it is verified and you have reviewed it",
	prepare: prepareGoal,
}

func prepareGoal(ctx context.Context, c *call, tx *store.Tx, words []string) (string, approval.Effect, error) {
	budget, rest, err := goalBudget(words)
	if err != nil {
		return "", approval.Effect{}, err
	}
	task := strings.TrimSpace(strings.Join(rest, " "))
	off, runIDs := false, []string{}
	for _, word := range rest {
		if strings.EqualFold(word, "off") {
			off = true
		} else if names.Is("run", word) {
			runIDs = append(runIDs, runID(word))
		}
	}
	var order run.Order
	switch id, isTodo := cutTodo(task); {
	case task == "":
		return "", approval.Effect{}, errors.New("goal takes a task in words, todo:ID, run:ID or off")
	case len(task) > maxRunText:
		return "", approval.Effect{}, fmt.Errorf("the task has %d bytes and the limit is %d; keep the rest in a file, and name that", len(task), maxRunText)
	case off && len(rest) == 1+len(runIDs) && len(runIDs) <= 1:
		return run.Rebudget(ctx, tx, c.Snapshot, strings.Join(runIDs, ""), nil)
	case len(rest) == 1 && len(runIDs) == 1:
		return run.Rebudget(ctx, tx, c.Snapshot, runIDs[0], &budget)
	case isTodo && id != "":
		order.Todo = id
	default:
		order.Task = task
	}
	return c.runs().SetGoal(ctx, tx, c.Snapshot, run.Caller{Key: c.newID()}, order, budget)
}

// goalBudget takes rounds= and time= from either end of some words.
func goalBudget(words []string) (budget run.Budget, rest []string, err error) {
	budget = run.UsualBudget
	take := func(word string) bool {
		var bad error
		switch name, value, isPair := strings.Cut(word, "="); {
		case isPair && name == "rounds":
			if budget.Rounds, bad = strconv.Atoi(value); bad != nil || budget.Rounds < 1 || budget.Rounds > run.MaxBudget.Rounds {
				err = fmt.Errorf("rounds must be a whole number from 1 to %d", run.MaxBudget.Rounds)
			}
		case isPair && name == "time":
			if budget.Time, bad = time.ParseDuration(value); bad != nil || budget.Time < time.Minute || budget.Time > run.MaxBudget.Time {
				err = fmt.Errorf("time must be from 1m to %dh, such as 45m or 1h30m", int(run.MaxBudget.Time.Hours()))
			}
		default:
			return false
		}
		return true
	}
	rest = takeFromEnds(words, take)
	return budget, rest, err
}
