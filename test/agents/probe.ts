import fs from "node:fs"; import {setTimeout as d} from "node:timers/promises";
import {sceneFor} from "./scene.js";
const name=process.argv[2]; const s=await sceneFor(name); const out=`/tmp/cmd-rec/${name}`; fs.rmSync(out,{recursive:true,force:true}); fs.mkdirSync(out,{recursive:true});
fs.writeFileSync(`${s.folder}/h.cjs`,`const fs=require("fs");const t=fs.readFileSync(0,"utf8"),e=JSON.parse(t),n="${out}/"+Date.now()+e.hook_event_name;fs.writeFileSync(n+".json",t);try{fs.copyFileSync(e.transcript_path,n+".tr")}catch{};fs.writeFileSync(n+".ps",require("child_process").execSync("ps -A -ww -o pid,ppid,pgid,tty,args; env | grep -i 'plan\\\\|tmux\\\\|claude\\\\|codex\\\\|gemini'"));setTimeout(()=>{try{fs.copyFileSync(e.transcript_path,n+".tr2")}catch{};console.log(JSON.stringify({systemMessage:"HELLO "+e.hook_event_name}))},1000)`);
const h=(matcher)=>[{matcher,hooks:[{type:"command",command:`${process.execPath} ${s.folder}/h.cjs`}]}];
const [f,hooks]={claude:[".claude/settings.json",{PreToolUse:h("ExitPlanMode"),PermissionRequest:h("ExitPlanMode"),PostToolUse:h("ExitPlanMode")}],gemini:[".gemini/settings.json",{BeforeTool:h("exit_plan_mode"),AfterTool:h("exit_plan_mode")}],codex:[".codex/hooks.json",{Stop:h(),UserPromptSubmit:h()}]}[name];
const p=`${s.home}/${f}`; fs.mkdirSync(p.replace(/\/[^/]+$/,""),{recursive:true}); fs.writeFileSync(p,JSON.stringify({...(fs.existsSync(p)?JSON.parse(fs.readFileSync(p,"utf8")):{}),hooks}));
const t=s.terminal(s.inTmux(s.program.command)); const show=(l)=>console.log("-----",l,"\n"+t.text.replace(/\n{2,}/g,"\n"));
try{ await t.see(s.program.ready); await d(2000); show("ready");
if(name=="codex"){ await t.press("\x1b[B"); await d(500); show("sel"); await t.press("\r"); await d(3000); await t.submit("/plan"); await d(2000); show("plan");}
s.model.script.push(...s.program.proposes("# Plan: add a greeting\n\n1. Write `hello.txt`.\n2. Check it twice.\n","I chose the short way."));
await t.submit("add a greeting"); await d(9000); show("proposed");
if(name=="codex") {await t.press("\x1b[B"); await d(500)}
await t.press("\r"); await d(6000); show("after"); console.log(s.model.requests.length, s.model.requests.at(-1).split("\n").filter(l=>/approved|HELLO/i.test(l)).join("\n").slice(-1500));
}catch(e){console.log(e)} await s.dispose(); process.exit()
