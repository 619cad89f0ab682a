#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwire
{
    /// <summary>Does to a component what the room's rules do for one command.</summary>
    public delegate void PredictionStep<T, TCommand>(ref T row, in TCommand command);

    /// <summary>Lets the library call a step. No exception may pass through it, so the mirror keeps them.</summary>
    internal sealed class Prediction : IDisposable
    {
        public static readonly Native.Predictor Callback = Run;

        private readonly Mirror mirror;
        private readonly Action<IntPtr, IntPtr> step;
        // Weak, so that a mirror which the program has forgotten can still be collected.
        private GCHandle self;

        public Prediction(Mirror mirror, Action<IntPtr, IntPtr> step)
        {
            (this.mirror, this.step) = (mirror, step);
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        public IntPtr User => GCHandle.ToIntPtr(self);

        public void Dispose() => self.Free();

        [MonoPInvokeCallback(typeof(Native.Predictor))]
        private static void Run(IntPtr row, IntPtr command, IntPtr user)
        {
            if (!(GCHandle.FromIntPtr(user).Target is Prediction prediction)) return;
            try
            {
                prediction.step(row, command);
            }
            catch (Exception exception)
            {
                prediction.mirror.KeepFirst(exception);
            }
        }

        /// <summary>Compilers that work ahead of time know this attribute by its name.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;
            public Type Type { get; }
        }
    }
}
