package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flatiron/flatiron/cmd/internal/safefile"
	"github.com/flatiron/flatiron/cmd/internal/terminal"
	"github.com/flatiron/flatiron/parse/record"
)

// ErrClosedPipe ends a run whose reader wants no more.
var ErrClosedPipe = errors.New("the output was closed")

// A Result is what became of one input.
type Result struct {
	Counts
	// Err has already been shown to the user.
	Err error
	// outcome is for the closing table. It is empty for an input that the run never finished.
	outcome string
}

type run struct {
	Options
	do      func(context.Context, *Job) error
	tasks   []*task
	several bool
	// shared is -o or standard output.
	shared *writer
	script *writer
	// access admits only those who can read every input. It is for what the inputs share: -o, folders and the log.
	access  safefile.Access
	paths   resolver
	files   safefile.Group
	stderr  *terminal.Progress
	log     runLog
	summary *writer
	stop    context.CancelCauseFunc
	// checkingTable guards paths, once jobs are running.
	checkingTable sync.Mutex
}

// Run calls do for each input, and shows the errors that it returns. Run's own
// error is one of the whole run, and is for the caller to show. When ctx ends,
// Run tidies up and returns without waiting for do.
func Run(ctx context.Context, o Options, do func(context.Context, *Job) error) ([]Result, error) {
	r, err := newRun(o)
	r.do = do
	ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)

	if err != nil {
		r.abort(err)
		return nil, err
	}
	if err = r.openSummary(); err != nil {
		r.abort(err)
		return nil, err
	}
	if err = r.openLog(); err != nil {
		r.removeReports()
		return nil, cmp.Or(err, r.writeSummary(err, false))
	}
	err = r.await(ctx)
	results := r.showResults()
	if err != nil {
		r.removeReports()
	}
	if err = cmp.Or(err, r.writeSummary(err, ctx.Err() != nil)); err != nil {
		r.log.add(r.Explain("", err))
	}
	return results, cmp.Or(err, r.log.close())
}

func newRun(o Options) (*run, error) {
	r := &run{Options: o, paths: resolver{}, stderr: terminal.NewProgress(os.Stderr)}
	var sources []source
	sources, r.several = r.expand()
	return r, r.plan(sources)
}

// Abort stands in for [Run] when a command fails before it can call that.
func Abort(o Options, err error) {
	o.Quiet = true
	r, _ := newRun(o) // err is the one to report
	if isRegularFile(r.Log) && !fileStartsWith(r.Log, logHeading) {
		r.Log = "" // it may be a file that the command had yet to name, such as an imported schema
	}
	if isRegularFile(r.Summary) && !isSummary(r.Summary) {
		r.Summary = ""
	}
	r.abort(err)
}

// abort ends a run that never began.
func (r *run) abort(err error) {
	r.removeReports()
	if r.checkSummary() == nil && r.openSummary() == nil {
		_ = r.writeSummary(err, false) // the run's own error matters more
	}
	if !r.inputRoles().isInput(destination{name: r.Log}) && r.openLog() == nil {
		r.log.add(r.Explain("", err))
		_ = r.log.close() // the failure itself is on standard error
	}
}

// await runs the tasks until they end or the run is stopped.
func (r *run) await(ctx context.Context) error {
	r.showProgress()
	defer r.stderr.Stop()
	defer r.files.Abandon()
	done := make(chan error, 1)
	go func() { done <- r.runAll(ctx) }()
	select {
	case err := <-done:
		return cmp.Or(context.Cause(ctx), err)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *run) showProgress() {
	if r.tasks[0].isStdin() && terminal.Is(os.Stdin) {
		r.notef("flatiron: no file was named, so it is reading what you type")
		return
	}
	// On a shared screen the bar would run into the output, or into a pager.
	if r.Quiet || r.shared != nil && r.shared.stream != nil && !isRegular(r.shared.stream) && !r.DryRun {
		return
	}
	var total int64
	for _, t := range r.tasks {
		if t.isRegular() {
			total += t.size()
		}
	}
	r.stderr.Start(total)
}

func (r *run) runAll(ctx context.Context) error {
	workers := min(cmp.Or(r.Jobs, runtime.GOMAXPROCS(0)), len(r.tasks))
	if r.shared != nil {
		workers = 1
		if err := r.shared.open(); err != nil {
			return err
		}
		defer r.shared.discard()
	}
	if err := r.script.openIfNamed(); err != nil {
		return err
	}
	defer r.script.discard()
	var taken atomic.Int64
	var working sync.WaitGroup
	for range workers {
		working.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(r.tasks) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				r.runTask(ctx, r.tasks[i])
			}
		})
	}
	working.Wait()
	switch {
	case ctx.Err() != nil:
		return nil
	case r.shared != nil:
		if err := r.finishShared(); err != nil {
			return err
		}
	case r.InPlace && r.several && !r.DryRun:
		pruneHistories(r.tasks)
	}
	return r.finishScript()
}

func (r *run) finishShared() error {
	failed := slices.ContainsFunc(r.tasks, func(t *task) bool { return t.result.Err != nil })
	if failed && (!r.Audit || !r.several) {
		return nil
	}
	var err error
	if r.Finish != nil {
		err = r.Finish(r.shared)
	}
	if err == nil {
		err = r.shared.commit()
	}
	if safefile.IsClosedPipe(err) {
		return ErrClosedPipe
	}
	return err
}

// tell shows notes, unless the run is quiet, and then an error. Both go in the log.
func (r *run) tell(notes, failure string) {
	r.log.add(notes + failure)
	if r.Quiet {
		notes = ""
	}
	if notes+failure != "" {
		fmt.Fprint(r.stderr, notes+failure)
	}
}

func (r *run) notef(format string, args ...any) {
	r.tell(record.Printable(fmt.Sprintf(format, args...))+"\n", "")
}
