//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// A browser is a headless Chromium with one tab. It is driven over its DevTools
// pipe, so it listens on no port.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	// requests are the addresses that the tab has asked for.
	requests []string
}

func (u *user) browser() *browser {
	u.t.Helper()
	u.needs("chromium")
	theirInput, commands, err := os.Pipe()
	must(u.t, err)
	replies, theirOutput, err := os.Pipe()
	must(u.t, err)
	must(u.t, replies.SetReadDeadline(time.Now().Add(3*time.Minute)))
	args := strings.Fields(`--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --disable-dev-shm-usage --hide-scrollbars`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root with one
	}
	command := u.command("chromium", append(args, "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+u.path("browser"), "about:blank")...)
	command.ExtraFiles = []*os.File{theirInput, theirOutput}
	command.Stderr = new(strings.Builder) // so that Wait also waits for its children
	must(u.t, command.Start())
	theirInput.Close()
	theirOutput.Close()
	u.t.Cleanup(func() {
		commands.Close() // which ends it
		_ = command.Wait()
		replies.Close()
	})
	b := &browser{t: u.t, commands: commands, replies: bufio.NewReader(replies)}
	tab := parseJSON[struct{ TargetID string }](u.t, b.call("Target.createTarget", `{"url":"about:blank"}`))
	attached := b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId":%q,"flatten":true}`, tab.TargetID))
	b.session = parseJSON[struct{ SessionID string }](u.t, attached).SessionID
	b.call("Network.enable", "{}")
	return b
}

// call sends a command, and returns its result as JSON.
func (b *browser) call(method, params string) string {
	b.t.Helper()
	b.lastID++
	_, err := fmt.Fprintf(b.commands, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", b.lastID, b.session, method, params)
	must(b.t, err)
	for {
		text, err := b.replies.ReadString(0)
		must(b.t, err)
		reply := parseJSON[struct {
			ID            int
			Method        string
			Params        struct{ Request struct{ URL string } }
			Result, Error json.RawMessage
		}](b.t, strings.TrimSuffix(text, "\x00"))
		switch {
		case reply.Method == "Network.requestWillBeSent":
			b.requests = append(b.requests, reply.Params.Request.URL)
		case reply.ID == b.lastID && reply.Error != nil:
			b.t.Fatalf("%s: %s", method, reply.Error)
		case reply.ID == b.lastID:
			return string(reply.Result)
		}
	}
}

// evaluate returns the value of some JavaScript, as JSON.
func (b *browser) evaluate(script string) string {
	b.t.Helper()
	reply := b.call("Runtime.evaluate", `{"returnByValue":true,"expression":`+compactJSON(script)+`}`)
	return string(parseJSON[struct {
		Result struct{ Value json.RawMessage }
	}](b.t, reply).Result.Value)
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.call("Page.navigate", `{"url":`+compactJSON("file://"+path)+`}`)
	eventually(b.t, "the page loads", func() bool {
		return b.evaluate(`location.protocol == "file:" && document.readyState == "complete"`) == "true"
	})
}

// click presses the mouse on the middle of an element.
func (b *browser) click(selector string) {
	b.t.Helper()
	box := parseJSON[[2]float64](b.t, b.evaluate(`(r => [r.x + r.width/2, r.y + r.height/2])(document.querySelector(`+compactJSON(selector)+`).getBoundingClientRect())`))
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", fmt.Sprintf(`{"type":%q,"x":%f,"y":%f,"button":"left","clickCount":1}`, event, box[0], box[1]))
	}
}

// visible returns the text of the elements that match a selector and are displayed.
func (b *browser) visible(selector string) []string {
	b.t.Helper()
	return parseJSON[[]string](b.t, b.evaluate(`[...document.querySelectorAll(`+compactJSON(selector)+`)].filter(e => e.checkVisibility()).map(e => e.textContent.trim())`))
}
