#nullable enable
using System;

namespace Tickwire
{
    /// <summary>The hooks for one kind of notice that are found by the name of a game's type.</summary>
    internal sealed unsafe class TypedHooks
    {
        public delegate void Handler(EntityId entity, Value value);

        // It is replaced and never changed, so that a hook can add or remove one.
        private Hook[] hooks = Array.Empty<Hook>();

        public IDisposable Add(string name, Handler handler)
        {
            var hook = new Hook(this, name, handler);
            Array.Resize(ref hooks, hooks.Length + 1);
            return hooks[hooks.Length - 1] = hook;
        }

        public void Run(in Native.Notice notice, Value value, Mirror mirror)
        {
            foreach (Hook hook in hooks)
            {
                // A hook that disposes of the mirror frees the notice.
                if (mirror.Handle.IsClosed) return;
                if (hook.Removed || !IsAbout(notice, hook.Name)) continue;
                try
                {
                    hook.Handler(new EntityId(notice.Entity), value);
                }
                catch (Exception exception)
                {
                    mirror.KeepFirst(exception);
                }
            }
        }

        private static bool IsAbout(in Native.Notice notice, string name)
        {
            for (byte** former = notice.FormerNames; former != null && *former != null; former++)
            {
                if (Native.Equal(*former, name)) return true;
            }
            return Native.Equal(notice.Name, name);
        }

        private sealed class Hook : IDisposable
        {
            private readonly TypedHooks owner;

            public Hook(TypedHooks owner, string name, Handler handler) => (this.owner, Name, Handler) = (owner, name, handler);

            public string Name { get; }
            public Handler Handler { get; }
            public bool Removed { get; private set; }

            public void Dispose()
            {
                Removed = true;
                owner.hooks = Array.FindAll(owner.hooks, hook => hook != this);
            }
        }
    }
}
