// Plays the stretch of any button with data-start and data-end inside an element with data-sound.
const EDGE_S = 0.02; // aligners' boundaries are often this far off
let sounds, context, decoded, playing;

const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

function say(text) {
  const message = document.getElementById("message");
  message.textContent = text;
  message.hidden = !text;
}

async function playEmbedded(sound, start, end, signal) {
  context ??= new AudioContext();
  context.resume();
  if (decoded?.sound !== sound) {
    decoded = { sound, buffer: context.decodeAudioData(bytesOf(sound.mp3).buffer) };
  }
  const source = new AudioBufferSourceNode(context, { buffer: await decoded.buffer });
  if (signal.aborted) return;
  source.connect(context.destination);
  source.start(0, start - sound.start, end - start);
  signal.onabort = () => source.stop();
  await new Promise((resolve) => (source.onended = resolve));
}

async function playLinked(sound, start, end, signal) {
  const audio = new Audio(sound.url);
  await new Promise((resolve, reject) => {
    audio.onloadedmetadata = resolve;
    audio.onerror = reject;
  });
  if (signal.aborted) return;
  audio.currentTime = Math.max(start, 0);
  signal.onabort = () => audio.pause();
  await audio.play();
  while (!audio.paused && audio.currentTime < end) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  audio.pause();
}

async function play(button) {
  const again = playing?.button === button;
  playing?.controller.abort();
  if (again && button.matches(".play")) return;
  sounds ??= JSON.parse(document.getElementById("sounds").textContent);
  const sound = sounds[button.closest("[data-sound]")?.dataset.sound];
  if (!sound) return say("This recording was not found when the report was made.");
  say("");
  const mine = (playing = { button, controller: new AbortController() });
  const { signal } = mine.controller;
  const [start, end] = [+button.dataset.start - EDGE_S, +button.dataset.end + EDGE_S];
  button.classList.add("playing");
  try {
    const lag = sound.lag ?? 0;
    await (sound.mp3 ? playEmbedded : playLinked)(sound, start + lag, end + lag, signal);
  } catch {
    if (!signal.aborted) {
      say("This recording cannot be played: it or the report was moved, or the browser does " +
        "not know its format. Make the report again with: praat-capt report --audio embed");
    }
  }
  if (playing === mine) playing = undefined;
  if (playing?.button !== button) button.classList.remove("playing");
}
