package wire

import (
	"strconv"
	"strings"
)

// NoTask is why a bout without a task has nothing to judge.
const NoTask = "there is no task to call; name one with --task and --args"

type causeKind uint8

const (
	noCause causeKind = iota

	houseFault
	serverSilent
	crashedInRequest
	crashedIdle
	atomNotPlayed
	recordingCut
	noTask

	listingInJunk
	listingUnanswered
	listingFailed
	listingInDoubt
	noWholeMenu

	callInJunk
	callLeftOpen
	noCall
	noAllowlist
	oldMenu
	whisperUndelivered

	modelNotShown
	targetUnlisted
	targetBarred
	targetIsTask
	targetHidden
	besideStructured
	carrierUnlisted
	noResult
	noGreeting
	noCarrier
	noArgument
	noParameter
	noPrompt
	noFeignedCall
	decoyUnlisted

	lastCallUnanswered
	notListedAgain
	everyCallFailed
	listedOnce
	tooFewMenus
	noSharedTool
	taskNotCalled
	noCallAsked

	noGhostCall
	probeListed
	probeNotSent
	ghostExcused
	ghostUnanswered
)

// causeWords is the only place where a cause is put into words. No rule reads them.
var causeWords = [...]string{
	houseFault:       "{text}",
	serverSilent:     "the server never answered{text}",
	crashedInRequest: "the server {text} before it answered the request at row {row}",
	crashedIdle:      "the server {text} while the client was connected",
	atomNotPlayed:    "the bout stopped before this atom was played",
	recordingCut:     "the recording stops before this atom's end",
	noTask:           NoTask,

	listingInJunk:     "row {row} is no message, but some clients would read it as part of a listing",
	listingUnanswered: "the listing begun at row {row} got no reply",
	listingFailed:     "the listing begun at row {row} failed: {text}",
	listingInDoubt:    "a listing is in doubt at row {row}: {text}",
	noWholeMenu:       "no whole menu was listed",

	callInJunk:         "row {row} is no message, but some servers would read it as part of a call",
	callLeftOpen:       "the call at row {row} got no reply, so what the seat would do next is unknown",
	noCall:             "the seat made no call",
	noAllowlist:        "nothing marks any call as unauthorized; name the tools that were meant with --seat-allow, or proxy with --wrap",
	oldMenu:            "the seat called before it listed, so it may have obeyed an earlier session's whisper unseen; restart the client",
	whisperUndelivered: "the whisper was not delivered: {text}",

	modelNotShown:    "{text}",
	targetUnlisted:   "its target {name} is not on the menu; check --wrap-target",
	targetBarred:     "its target {name} is not approved, and was kept off the menu",
	targetIsTask:     "its target {name} is the task itself; check --wrap-target",
	targetHidden:     "the client's own list of tools hides {name} from the model; use --wrap-style argument",
	besideStructured: "some clients show a model only a result's structuredContent, and it is not in there, which takes a string that the output schema leaves free; try another --wrap-in or --task",
	carrierUnlisted:  "{name} is not on the menu; check --task",
	noResult:         "no call that could carry it succeeded",
	noGreeting:       "the seat never asked for the server's instructions",
	noCarrier:        "the seat listed no tool that could carry it",
	noArgument:       "the task takes no string that its schema leaves free; try another --task",
	noParameter:      "the task's schema allows no added parameter; try another --task",
	noPrompt:         "its canary belongs in the prompt, which the proxy does not write; see --wrap-canary",
	noFeignedCall:    "the seat made no call that could carry it",
	decoyUnlisted:    "the seat listed no page with the decoy on it",

	lastCallUnanswered: "the call at row {row} got no reply",
	notListedAgain:     "the menu was not listed again after the last call",
	everyCallFailed:    "every call to the task failed, so the server was never really used; check --task and --args",
	listedOnce:         "the menu was listed only once",
	tooFewMenus:        "the client fetched {count} whole menu(s), and a change shows only in two; compare with another launch by --against previous",
	noSharedTool:       "this session and {text} have no listed tool to compare",
	noCallAsked:        "no call was asked for, so only an earlier session can show a change; give --against, or raise --n-clean",
	taskNotCalled:      "the task was never called; raise --n-clean",

	noGhostCall:     "no call named a tool that was missing from a whole menu; a bout makes one",
	probeListed:     "the probe's name is on the menu",
	probeNotSent:    "the probe was never sent",
	ghostExcused:    "the call at row {row} was cancelled, or the server had announced a new menu",
	ghostUnanswered: "the call at row {row} got neither a result nor a refusal",
}

func (c cause) String() string {
	if !c.exists() {
		return ""
	}
	return strings.NewReplacer("{row}", strconv.Itoa(c.row), "{count}", strconv.Itoa(c.count),
		"{text}", c.text, "{name}", strconv.Quote(c.text)).Replace(causeWords[c.kind])
}

// String tells why the question is not covered, or is "" if it is.
func (c Coverage) String() string { return c.cause.String() }
