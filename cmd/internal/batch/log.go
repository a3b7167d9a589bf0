package batch

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/flatiron/flatiron/parse/record"
)

const logHeading = "=== flatiron "

// A runLog appends each message as it comes, so that a killed run leaves a trace too.
type runLog struct {
	mu   sync.Mutex
	file *os.File
	err  error
}

func (l *runLog) open(name string) (err error) {
	if l.file, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err != nil {
		return cannotWrite(name, err)
	}
	l.add(fmt.Sprintf("%s%s\n=== started %s\n", logHeading, record.Printable(strings.Join(os.Args[1:], " ")), now()))
	return l.err
}

func (l *runLog) add(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil || text == "" {
		return
	}
	if runtime.GOOS == "windows" {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	_, err := l.file.WriteString(text)
	l.err = cmp.Or(l.err, cannotWrite(l.file.Name(), err))
}

func (l *runLog) close() error {
	if l.file == nil {
		return nil
	}
	l.add("=== ended " + now() + "\n\n")
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.err, cannotWrite(l.file.Name(), l.file.Close()))
}

// LogFailure logs a call that failed before [Run]. Since nothing has checked
// that the log is no input, it must be new or begin as ours do.
func LogFailure(name, message string) {
	var log runLog
	if (!isRegularFile(name) || hasLogHeading(name)) && log.open(name) == nil {
		log.add(message)
		_ = log.close() // the failure itself is on standard error
	}
}

func now() string { return time.Now().Format(time.RFC3339) }

func hasLogHeading(path string) bool {
	if !isRegularFile(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(logHeading))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == logHeading
}
