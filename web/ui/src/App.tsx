import { useEffect, useState } from "react";
import { RouterProvider } from "react-router/dom";
import { useSessionLost } from "./api/client";
import { Dialog } from "./controls/Dialog";
import { Notice } from "./controls/Notice";
import { messageOf } from "./controls/useAction";
import { Doorway, SetUp, SignIn } from "./pages/Doorway";
import { makeRouter } from "./router";
import { Join } from "./team/Join";
import { followRole, loadSession, useMe } from "./team/role";

type Stage = { router: ReturnType<typeof makeRouter> } | { needsSetup: boolean } | { failure: string };

function signedIn(): Stage {
  // A link's token is spent, and has no place in the history.
  if (["/setup", "/join"].includes(location.pathname)) history.replaceState(null, "", "/");
  if (location.pathname === "/" && useMe.getState().role === "approver") history.replaceState(null, "", "/inbox");
  return { router: makeRouter() };
}

/** Asks who is there before any page loads. A link followed while signed out opens after signing in. */
export function App() {
  const [stage, setStage] = useState<Stage>();
  useEffect(() => {
    loadSession().then(
      ({ user, needs_setup }) =>
        setStage(user && location.pathname !== "/join" ? signedIn() : { needsSetup: needs_setup }),
      (error: unknown) => setStage({ failure: messageOf(error) }),
    );
  }, []);
  useEffect(followRole, []);
  const enter = () => void loadSession().then(() => setStage(signedIn()));

  if (!stage) return null;
  if ("router" in stage) {
    return (
      <>
        <RouterProvider router={stage.router} />
        <SignInAgain done={() => void loadSession().then(() => stage.router.revalidate())} />
      </>
    );
  }
  if ("failure" in stage) {
    return (
      <Doorway title="Tenon did not answer">
        <Notice tone="bad">{stage.failure}</Notice>
      </Doorway>
    );
  }
  if (location.pathname === "/join") return <Join done={enter} />;
  return stage.needsSetup ? (
    <Doorway title="Welcome to Tenon">
      <SetUp done={enter} />
    </Doorway>
  ) : (
    <Doorway title="Sign in to Tenon">
      <SignIn done={enter} />
    </Doorway>
  );
}

/** Opens over the page, so that unsaved work outlives a session. */
function SignInAgain({ done }: { done: () => void }) {
  const lost = useSessionLost();
  const close = () => useSessionLost.setState(false);
  if (!lost) return null;
  return (
    <Dialog title="Your session has ended" close={close}>
      <SignIn
        done={() => {
          close();
          done();
        }}
      />
    </Dialog>
  );
}
