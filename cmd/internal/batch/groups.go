package batch

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// A taskGroup is tasks that may write one file, and so run one at a time. Outputs that differ
// only in letter case are one file on a Windows share, which shows only once one is written.
// In place, two names of one file would lock each other out.
type taskGroup struct {
	sync.Mutex
	tasks []*task
}

func (r *run) groupTasks() {
	groups := map[string]*taskGroup{}
	for _, t := range r.tasks {
		key := strings.ToLower(t.firstOutput())
		if r.InPlace && t.isRegular() {
			key = fmt.Sprint(sizeAndTimeOf(t.info))
		}
		if key == "" || groups[key] == nil {
			groups[key] = new(taskGroup)
		}
		t.group = groups[key]
		t.group.tasks = append(t.group.tasks, t)
	}
}

var errCaseCollision = errors.New("this folder ignores letter case")

// checkCase refuses to replace the output that another task has just written.
func (r *run) checkCase(t *task) error {
	if r.InPlace || len(t.group.tasks) == 1 {
		return nil
	}
	own, _ := os.Stat(t.firstOutput())
	for _, peer := range t.group.tasks {
		if other, err := os.Stat(peer.firstOutput()); err == nil && peer.result.outcome != "" && os.SameFile(own, other) {
			return writeError{t.firstOutput(), fmt.Errorf("%w, so that would replace %s", errCaseCollision, peer.firstOutput())}
		}
	}
	return nil
}
