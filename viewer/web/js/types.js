// The answers of the server, as its Go types give them.

/** @import {Values} from "./form.js" */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {w: number, h: number}} Box */
/** @typedef {Box & {text: string}} Label */
/** @typedef {{id: string, name: string}} Ref */
/** @typedef {"added" | "removed" | "changed" | "within" | "moved" | "moved-in" | "moved-out"} Change */
/**
 * @template T
 * @typedef {{total: number, items: T[] | null}} Part
 */

/**
 * @typedef {Box & Ref & {flow: string, kind: string, purpose: string, place: "inside" | "around" | "outside", parts: number, files: number,
 *   shape?: string, color?: string, group?: string, stage?: string, locked?: boolean, pinned?: boolean, violations?: number,
 *   signals?: string[], change?: Change}} Card
 * @typedef {{from: string, to: string, label?: string, state: string, count: number, confidence?: number, change?: Change,
 *   points?: Point[], caption?: Label}} Edge
 * @typedef {{flow: string, id: string, purpose: string, trail: Ref[], cards: Card[], edges: Edge[], frames: (Box & Ref & {color?: string})[],
 *   captions: Label[], border?: Box, width: number, height: number}} Level
 * @typedef {Card & {children?: Branch[]}} Branch
 * @typedef {{flow: string, level: string, card?: string, to?: string}} Focus
 */

/**
 * @typedef {{tag?: string, text?: string, href?: string, children?: Prose[]}} Prose
 * @typedef {{path: string, language: string, first: number, mark?: number, text: string, note?: string}} Excerpt
 * @typedef {{path: string, line: number, name: string, target?: string}} Place
 * @typedef {Place & {relation: string, guess?: boolean}} Use
 * @typedef {{id: string, rule: string, title: string, path: string, line: number, message: string, severity: string, enforced: boolean,
 *   new: boolean, chain?: {path: string, line: number, to: string}[]}} Violation
 * @typedef {{id: string, node: Ref, priority: string, pinned: boolean, resolved: boolean, answered: boolean,
 *   notes: {kind: string, author: string, created: string, text: Prose[]}[]}} Thread
 * @typedef {{path: string, line: number, reason: string}} Problem
 */

/**
 * @typedef {Card & {trail: Ref[], children: Ref[], record?: string, doc: Prose[], criteria?: {text: string, check?: string}[], scope?: string[],
 *   tags?: string[], stack?: string[], attachments?: string[], entry?: Place[], evidence: Part<Excerpt>,
 *   roles: (Part<string> & {role: string})[], rules: Ref[], broken: Part<Violation>, notes: Thread[],
 *   pending?: {summary: string, why?: string, comment?: string}[], drift?: string[], events: Event[], todos: Part<Mention>, memory: Part<Mention>}} NodeDetail
 * @typedef {Ref & {kind: string, record: string, reason: Prose[], status?: string, supersededBy?: string, state?: string, check?: string,
 *   severity?: string, enforcement?: string, nodes?: string[], from?: string[], to?: string[], except?: string[], allow?: string[],
 *   imports?: string[], names?: string[], companions?: string[], fields?: string[], exempt?: string[], layers?: {name?: string, paths: string[]}[],
 *   alternatives?: string[], consequences?: string[], new: Part<Violation>, old: Part<Violation>, problems: Problem[]}} Rule
 * @typedef {{summary: string, why?: string, diff?: string, destructive?: string, needs?: number[], stale?: string}} Item
 * @typedef {{id: string, kind: string, title: string, created: string, state: "waiting" | "decided" | "replaced" | "withdrawn", replacedBy?: string, run?: string, hash: string,
 *   items: Item[], focus: (Focus | null)[], decision?: {answers: {accepted: boolean, comment?: string}[], comment?: string}}} Request
 * @typedef {{how: string, what: string, name: string, detail?: string, keys?: {key: string, was?: unknown, now?: unknown}[], focus: Focus | null}} Step
 * @typedef {{kind: string, id: string, name: string, detail: string}} Hit
 */

/**
 * @typedef {{id: string, at: string, kind: string, actor: string, session?: string, run?: string, summary: string, failed?: boolean, target?: string,
 *   nodes: Ref[], paths?: string[], morePaths?: number, gone?: string[], about?: Mention}} Event
 * @typedef {{added: number, removed: number}} Lines
 * @typedef {Lines & {path: string, how: string, was?: string, gone?: boolean, symbols: Part<string>, shared: Ref[]}} ChangedFile
 * @typedef {Lines & {flow: string, files: number, nodes: Part<Ref & Lines & {gone?: boolean, files: Part<ChangedFile>}>, unmapped: Part<ChangedFile>}} Changes
 * @typedef {{command?: string, at: string, took: number, exit: number, timed_out?: boolean, stdout_sha256?: string, stderr_sha256?: string, tree_before: string,
 *   tree_after: string, edited?: string[], output?: string, report?: {commit: string, passed: number, failed: number}}} Proof
 * @typedef {{purpose: string, command?: string, files?: string[], criterion?: {node: string, text: string}, unfit?: string, state: string, proof?: Proof, outcome?: string}} Check
 * @typedef {{guard: string, action?: string, path?: string, line?: number, message: string, fix?: string, accepted?: boolean}} Finding
 * @typedef {{at: string, note: string, run?: string}} Checkpoint
 * @typedef {{id: string, task: string, state: string, hold?: string, started: string, ended?: string, nodes: Ref[], request?: string}} RunEntry
 * @typedef {RunEntry & {todo?: Mention, goal?: string, artifacts?: Artifact[], why?: string, next: string, branch?: string, plan?: Prose[], planApproved: boolean, boundary: {paths?: string[], firm?: boolean}, comment?: string,
 *   checkpoints?: Checkpoint[], failure?: {family: string, code: string, detail?: string},
 *   outcome?: {files: string[] | null, implemented?: string[], pending?: string[], docs?: {path: string, why: string}[], unmet?: {node: string, text: string}[]},
 *   verdict?: string, risk?: {level: string, reasons?: string[]}, findings: Part<Finding>, changes?: Changes, checks?: Check[], gap?: string, events: {events: Event[]}}} Run
 */

/**
 * @typedef {{id: string, revision: string, place: string, visibility: string, path?: string}} Shelved
 * @typedef {{kind: string, id: string, title: string, status?: string}} Mention
 * @typedef {{total: number, workstreams: string[], problems: Part<Problem>, gap?: string}} Stock
 * @typedef {Shelved & {title: string, kind: string, status: string, priority: string, workstream?: string, nodes: Ref[], blocked?: boolean,
 *   claim?: {holder: string, session?: string, seen: string, worktree?: string, abandoned?: string, finished?: boolean}}} TodoCard
 * @typedef {Shelved & {headline: string, kind: string, status: string, stale?: string[], scope?: string[], workstream?: string, origin: string, changed?: string}} MemoryRow
 * @typedef {{id: string, started: string, seen: string, ended?: string, branch?: string, workstream?: string, checkpoints?: Checkpoint[],
 *   summary?: {done?: string, decided?: string, next?: string, at?: string, later?: string}}} Session
 * @typedef {{id: string, task: string, attached: boolean}} Taker
 * @typedef {{id: string, title: string, at: string, lines: number}} Artifact
 * @typedef {{id: string, at: string, session?: string, checkout: string, by: string, asked?: string, failed?: boolean, bytes: number, text?: string}} Sent
 */

/**
 * Headless runs, automations and services.
 * @typedef {{input: number, cached: number, output: number, cost?: number}} Usage
 * @typedef {{at: string, round?: number, kind: string, tool?: string, text?: string, failed?: boolean, usage?: Usage}} Traced
 * @typedef {{id: string, task: string, state: string, standing: string, result?: string, by: string, executor?: string, model?: string, round: number, usage: Usage,
 *   queued: string, ended?: string, due?: boolean, withheld?: boolean}} JobEntry
 * @typedef {JobEntry & {profile?: string, limits: string, seconds: number, begun: boolean, hookFired: boolean, failure?: Run["failure"], refused?: string[],
 *   question?: string, requests?: string[], unsent?: string[], origin?: string}} Job
 * @typedef {{id: string, path: string, gone: boolean, applied?: string, idle: boolean, due: boolean}} Worktree
 * @typedef {{local: string, outcome: string, run?: string, why?: string, missed?: number, repeats?: number, job?: JobEntry}} Firing
 * @typedef {{name: string, state: string, why?: string, schedule: string, work: string, terms: string, origin?: string, approved: string, next: string[], firings: Firing[]}} Automation
 * @typedef {{name: string, state: string, why?: string, url?: string, listening?: number[], pid?: number, started?: string, ended?: string, bug?: Mention, outdated?: string,
 *   dir?: string, setup?: string, start: string, stop?: string, health?: string, ready?: string, ports?: number[], timeoutSeconds?: number, inferred?: string}} Service
 */

/**
 * What each name under api/ answers.
 * @typedef {object} Answers
 * @property {{name: string, checkout: string, branch: string, paired: boolean, flows: Ref[], proposals?: Ref[], waiting: number, violations: number, runs: number, jobs: number}} project
 * @property {Level} level
 * @property {Branch} tree
 * @property {NodeDetail} node
 * @property {Edge & {ends: Ref[], lines: Excerpt[], violations: Part<Violation>}} edge
 * @property {Hit[]} search
 * @property {Place & {kind: string, doc: string, owner: Ref, outline: (Place & {kind: string, member?: boolean})[], source: Excerpt,
 *   lines: number, usedBy: Part<Use>, uses: Part<Use>, blind?: string}} code
 * @property {{code: Part<Use[]>, tests: Part<Use[]>, depth: number, deeper: boolean, blind: string}} impact
 * @property {{chain: Use[], blind: string}} path
 * @property {{rules: Rule[], problems: Problem[]}} rules
 * @property {{requests: {id: string, kind: string, title: string, created: string, items: number, destructive: boolean}[], questions: Thread[]}} inbox
 * @property {Request} request
 * @property {string[]} refs
 * @property {Part<Step>} compare
 * @property {{events: Event[], next?: string}} timeline
 * @property {Changes} changes
 * @property {{text: string, note?: string}} patch
 * @property {{runs: RunEntry[], more: boolean}} runs
 * @property {Run} run
 * @property {{jobs: JobEntry[], more: boolean}} queue
 * @property {{job?: Job, worktree?: Worktree}} job
 * @property {{events: Traced[], next: number}} trace
 * @property {Automation[]} automations
 * @property {Service[]} services
 * @property {{lines: string[], more: boolean}} service-log
 * @property {Stock & {columns: Record<string, Part<TodoCard>>, next?: string}} todos
 * @property {TodoCard & {created?: string, text: Prose[], plan: Prose[], blockers: Mention[], absent?: boolean, waiting: Part<Mention>, runs: Part<RunEntry>, takers: Taker[], form?: Values}} todo
 * @property {Stock & {groups: Record<string, Part<MemoryRow>>}} memories
 * @property {MemoryRow & {title?: string, text: Prose[], nodes: Ref[], tests: string[], source?: string, created?: string, similar: Mention[], takers: Taker[], form?: Values}} memory
 * @property {Part<{id: string, title: string, at: string, hidden?: boolean}>} trash
 * @property {{sessions: (Session & {changed: number})[], more: boolean}} sessions
 * @property {Session & {runs: RunEntry[], touched: Mention[], artifacts?: Artifact[], files: Part<string>, gone?: string[], events: Event[]}} session
 * @property {{text: string, tokens: number, items: {kind: string, name: string, title?: string, in: boolean, reason: string}[]}} preview
 * @property {{sent: Sent[], more: boolean, from?: string, damaged?: number}} sent
 * @property {Artifact & {text: string}} artifact
 */

/** @typedef {Record<string, string | undefined>} Params */

/**
 * A view with an address of its own. `show` is called when its params change, and when the repository does.
 * It fetches, and returns what draws: that is left uncalled if a later call has begun.
 * @typedef {{element: HTMLElement, show: (params: Params, project: Answers["project"]) => Promise<() => void>}} Page
 */

export {};
