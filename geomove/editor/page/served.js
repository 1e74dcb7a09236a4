// The editor as a page of its own, which talks to Python over a WebSocket.

import { mount } from "./editor.js";

const style = await (await fetch("editor.css")).text();
const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));

socket.addEventListener("open", () => {
  const send = (request) => socket.send(JSON.stringify(request));
  const editor = mount(document.getElementById("editor"), style, send);
  socket.addEventListener("message", (event) => editor.receive(JSON.parse(event.data)));
  socket.addEventListener("close", editor.cutOff);
  editor.focus();
});
